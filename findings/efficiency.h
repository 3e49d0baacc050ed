/* The POP efficiencies of a run, from its function profile. docs/efficiency.md defines them. */
#ifndef FINDINGS_EFFICIENCY_H
#define FINDINGS_EFFICIENCY_H

#include "result/result.h"

enum efficiency_kind {
    EFFICIENCY_PARALLEL, /* the product of the others that apply */
    EFFICIENCY_MPI_LOAD_BALANCE,
    EFFICIENCY_MPI_COMMUNICATION,
    EFFICIENCY_OPENMP_SERIALISATION,
    EFFICIENCY_OPENMP_LOAD_BALANCE,
    EFFICIENCY_OPENMP_SCHEDULING,
    EFFICIENCY_COUNT
};

struct efficiency {
    double value;       /* from 0 to 1, or NaN */
    const char *reason; /* why it is NaN */
};

/* The ranks so far, in a size that depends only on the number of repeats. Starts zeroed. */
struct efficiency_sums {
    struct keyset repeats;
    struct repeat_sums *items;
    size_t count;
};

/* The rank may be dropped afterwards. */
int efficiency_add_rank(struct efficiency_sums *sums, const struct result *result,
                        const struct result_rank *rank, struct error *err);

/* Repeats count by their times. Returns whether any figure could be had. */
bool efficiency_compute(struct efficiency figures[static EFFICIENCY_COUNT],
                        const struct efficiency_sums *sums, const struct result *result);

void efficiency_clear(struct efficiency_sums *sums);

#endif
