/*
 * A histogram of bounded size that finds its own scale. Numbers share a bucket if their leading
 * bits agree, and as few bits are dropped as the size allows. It is thus exact for up to that many
 * different numbers, and does not depend on the order of adding or merging.
 */
#ifndef RESULT_SUMMARY_HISTOGRAM_H
#define RESULT_SUMMARY_HISTOGRAM_H

#include <stddef.h>
#include <stdint.h>

enum { HISTOGRAM_BUCKETS = 512 };

struct histogram_bucket {
    double low, high; /* the least and greatest number in it */
    uint64_t count;
};

/* Starts zeroed. */
struct histogram {
    struct histogram_bucket *buckets; /* in ascending order */
    size_t count;
    unsigned dropped_bits;
};

/* These return -1 if memory is short. The first sorts the numbers, of which none is NaN. */
int histogram_add(struct histogram *histogram, double *numbers, size_t count);
int histogram_merge(struct histogram *histogram, const struct histogram *more);

/* The number at that position in sorted order, from 0. It is off by no more than `*error`. */
double histogram_element(const struct histogram *histogram, uint64_t position, double *error);

void histogram_clear(struct histogram *histogram);

#endif
