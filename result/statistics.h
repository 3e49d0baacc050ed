/* Statistics over the values that were measured. */
#ifndef RESULT_STATISTICS_H
#define RESULT_STATISTICS_H

#include "result/result.h"

/* Without a measured value `count` is 0 and all the rest NaN. */
struct statistics {
    size_t count;
    long double sum, minimum, maximum, mean;
    long double deviation;    /* of a sample; NaN for a single value */
    long double quartiles[3]; /* element round(p * count) in sorted order, at least the first */
};

/* Where quartiles[quartile] stands among that many sorted numbers, from 0. */
static inline size_t statistics_quartile_position(size_t quartile, size_t count)
{
    size_t element = ((quartile + 1) * count + 2) / 4;
    return element ? element - 1 : 0;
}

/*
 * Over values[0], values[stride], ... Those absent or counted elsewhere are left out. They are
 * sorted in `room`, which holds `count` numbers.
 */
struct statistics statistics_of(const struct value *values, size_t count, size_t stride,
                                long double *room);

#endif
