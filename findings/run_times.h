/* The size of each run, its wall time, and how long each routine held it up. */
#ifndef FINDINGS_RUN_TIMES_H
#define FINDINGS_RUN_TIMES_H

#include "result/result.h"

/* A timer, or all sampled lines of a routine. Its strings belong to the result. */
struct timed_routine {
    const char *name, *file;
    int line;            /* of a sampled routine: its hottest */
    double line_seconds; /* the most that one thread spent there */
    bool is_sampled;
    bool is_wait;      /* in MPI, for other threads, or off the CPU */
    bool is_unsampled; /* a row of result/unsampled.h, which a thread lacks if its time is 0 */
};

/*
 * Exclusive time. For work, it is that of the thread that spent the most there. For a wait it is
 * that of the thread that spent the least, since what the others add is another routine's fault.
 */
struct routine_time {
    double seconds, samples;
    size_t threads; /* that ran it */
};

/* What its files tell about a run, beyond its ranks. */
struct run_facts {
    int job_size;  /* 0 if unknown */
    size_t series; /* the first of the repeats that one command made; else the run itself */
};

struct timed_run {
    struct run_facts facts;
    int ranks;
    size_t working_threads, all_threads;
    bool has_teams; /* of OpenMP, which tell the working threads exactly */
    bool is_sampled, ended_badly;
    double seconds; /* of its longest thread */
    struct routine_time *routines;
    size_t routine_count;
};

/* Starts zeroed. Its size depends on the runs and routines, and not on the ranks. */
struct run_times {
    struct timed_run *runs; /* by the ranks' `repeat` */
    size_t run_count;
    struct timed_routine *routines;
    size_t routine_count;
    struct keyset routine_keys;
    struct routine_link *links; /* for each region */
    size_t link_count;
};

/* Runs are numbered from 0 without gaps. The rank may be dropped afterwards. */
int run_times_add_rank(struct run_times *times, const struct result *result,
                       const struct result_rank *rank, struct run_facts facts, struct error *err);

/* All zero if the run does not have the routine. */
struct routine_time run_time_in(const struct run_times *times, size_t run, size_t routine);

/* These include the ranks that are missing. */
int run_ranks(const struct timed_run *run);
double run_threads(const struct timed_run *run);

bool run_has_failed(const struct timed_run *run);

void run_times_clear(struct run_times *times);

#endif
