/* What the hardware has counted for the whole of a run, by what it means. */
#ifndef FINDINGS_COUNTED_H
#define FINDINGS_COUNTED_H

#include "result/result.h"

enum counted_kind {
    /* These are sums over the ranks. */
    COUNTED_INSTRUCTIONS,
    COUNTED_CYCLES,
    COUNTED_BRANCH_MISSES,
    COUNTED_CACHE_MISSES,
    COUNTED_FLOP_RATE, /* in double precision, for each second */
    COUNTED_BANDWIDTH, /* of the memory, in bytes for each second */
    COUNTED_POWER,     /* of the packages, in watts */
    /* These are means: shares of the pipeline's slots. */
    COUNTED_RETIRING,
    COUNTED_FRONT_END,
    COUNTED_SPECULATION,
    COUNTED_BACK_END,
    COUNTED_KIND_COUNT
};

/* Starts zeroed. */
struct counted {
    int ranks;
    double sums[COUNTED_KIND_COUNT]; /* NaN if any rank lacks it */
    struct keyset hosts;
};

/* It takes the rows of whole commands, if the rank has any. */
int counted_add_rank(struct counted *counted, const struct result *result,
                     const struct result_rank *rank, struct error *err);

/* NaN if it is absent. */
double counted_figure(const struct counted *counted, enum counted_kind kind);

void counted_clear(struct counted *counted);

#endif
