/* The roll call of a job's ranks: which are in the results, and what has become of them. */
#ifndef MPIRUN_GATHER_ROLL_H
#define MPIRUN_GATHER_ROLL_H

#include "result/rank_set.h"
#include "result/result.h"

enum roll_kind {
    ROLL_PRESENT,
    ROLL_SILENT,    /* it ran no region */
    ROLL_SIGNALLED, /* a signal ended its program */
    ROLL_RECOVERED, /* from its records */
    ROLL_KINDS
};

/* Starts zeroed. */
struct roll {
    struct rank_set sets[ROLL_KINDS];
};

/* In the order from the best to the worst. */
enum roll_verdict {
    ROLL_COMPLETE,
    ROLL_CUT_SHORT, /* all ranks are there, but some were killed */
    ROLL_FAILED,    /* ranks are missing */
    ROLL_EMPTY,     /* all are */
};

/* Returns -1 if memory is short. */
int roll_add_rank(struct roll *roll, const struct result_rank *rank);

/* Names the ranks that the user should know of. `prefix` starts each note. */
enum roll_verdict roll_call(const struct roll *roll, int expected_ranks, const char *prefix,
                            struct strlist *notes);

void roll_clear(struct roll *roll);

#endif
