/*
 * Tells which run each rank of the inputs belongs to. A source is a run file or a folder of
 * profiles. It may hold several runs, or only some ranks of one.
 */
#ifndef REPORT_COMMAND_RUNS_H
#define REPORT_COMMAND_RUNS_H

#include "findings/run_times.h"
#include "result/rank_set.h"

struct input_run {
    struct run_facts facts;
    struct run_id id;
    size_t source; /* the first that has a rank of it */
    struct rank_set ranks;
};

/* Starts zeroed. */
struct input_runs {
    struct input_run *items;
    size_t count;
    /* The source that is being read: the run for each of its own repeats. */
    struct keyset repeats;
    size_t *run_of_repeat;
    size_t repeat_count;
};

/* What the source has told about the rank that it gave last. */
struct rank_origin {
    size_t source;
    bool is_one_run; /* a folder of profiles */
    int job_size;
    struct run_id id;
};

void input_runs_begin_source(struct input_runs *runs);

/*
 * Sets the rank's `repeat` to the number of its run. A source's first rank joins an earlier run of
 * the same job that lacks it, and the source's other ranks follow.
 */
int input_runs_place(struct input_runs *runs, struct result_rank *rank,
                     const struct rank_origin *origin, struct error *err);

void input_runs_clear(struct input_runs *runs);

#endif
