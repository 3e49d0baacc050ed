/* Reads what the user named: run files, folders of profiles, and executables. */
#ifndef REPORT_COMMAND_INPUTS_H
#define REPORT_COMMAND_INPUTS_H

#include "findings/scaling.h"
#include "report/command/folding.h"
#include "report/command/runs.h"
#include "report/digest/digest.h"
#include "report/html/program.h"
#include "report/view.h"

/* A run file or a folder of profiles. */
struct input_source {
    char *path;
    /* The ranks that it gave, in stretches that are of one run. */
    struct input_stretch {
        int run;
        size_t end; /* past its last rank */
    } * stretches;
    size_t stretch_count;
};

/* What the ranks are read for. */
struct input_use {
    bool for_tables; /* they go into the view, and not into the digest */
    bool tree;       /* of that view */
    int folds_above; /* if not 0: a likwid-mpirun job with more ranks is folded into a summary */
    unsigned digest_parts;
};

/* Starts zeroed but for its use. */
struct inputs {
    struct input_use use;
    struct folding folding;
    struct view view;
    struct result *result;
    struct digest digest;
    struct program *programs;
    size_t program_count;
    struct input_source *sources;
    size_t source_count;
    struct input_runs runs;
    struct run_times times; /* inputs_finish() keeps those of a study only */
    struct scaling scaling; /* set by inputs_finish() */
};

/*
 * Each rank's `repeat` becomes the number of its run. The result has the command of the first input
 * that holds measurements.
 */
int inputs_add(struct inputs *inputs, const char *path, struct strlist *notes, struct error *err);

/* After the last input. If the scaling is then a study, the result and digest mix its sizes. */
int inputs_finish(struct inputs *inputs, bool weak_scaling, struct error *err);

/*
 * Reads the runs of one size of a study once more, with any ceilings, and finishes. `selected`
 * starts as for inputs_add(). It takes over the executables. The study's digest is released.
 */
int inputs_select(struct inputs *selected, struct inputs *study, size_t size, struct error *err);

void inputs_clear(struct inputs *inputs);

#endif
