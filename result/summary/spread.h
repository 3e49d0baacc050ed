/* How one quantity is spread over a job's columns, in a size that does not depend on their number.
 */
#ifndef RESULT_SUMMARY_SPREAD_H
#define RESULT_SUMMARY_SPREAD_H

#include "result/statistics.h"
#include "result/summary/histogram.h"

struct spread_point {
    long double number;
    int32_t rank, host;
};

enum spread_end { SPREAD_LOW, SPREAD_HIGH, SPREAD_ENDS };
enum { SPREAD_EXTREMES = 3 };

/* Starts zeroed. */
struct spread {
    uint64_t count;
    long double sum;
    /* The furthest first, and of equal ones the lower rank. There are `count` of them at most. */
    struct spread_point extremes[SPREAD_ENDS][SPREAD_EXTREMES];
    struct histogram histogram; /* empty where no percentile is wanted */
};

static inline size_t spread_extreme_count(const struct spread *spread)
{
    return spread->count < SPREAD_EXTREMES ? spread->count : SPREAD_EXTREMES;
}

/* It leaves the histogram to the caller, who adds many numbers at once. */
void spread_add(struct spread *spread, struct spread_point point);

/* Returns -1 if memory is short. */
int spread_merge(struct spread *spread, const struct spread *more);

/*
 * Without a deviation, and without quartiles if there is no histogram. `*error` is by how much of
 * its own size a quartile may be off.
 */
struct statistics spread_statistics(const struct spread *spread, double *error);

#endif
