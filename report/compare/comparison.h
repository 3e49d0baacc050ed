/*
 * How each region and metric changed between two results. The changes are worked out from the two
 * summaries as they are asked for, a region at a time.
 */
#ifndef REPORT_COMPARE_COMPARISON_H
#define REPORT_COMPARE_COMPARISON_H

#include "report/compare/change.h"
#include "report/digest/digest.h"

enum { FAILURE_SIZE = 64 };

/* Starts zeroed. */
struct comparison {
    const char *names[SIDE_COUNT]; /* of the inputs */
    struct comparison_part *parts; /* one for each size */
    size_t part_count;
    bool has_repeats;                        /* on either side */
    char failures[SIDE_COUNT][FAILURE_SIZE]; /* how a run of that side failed, or "" */
    struct strlist sizes; /* if a side is a scaling study: those that were compared */
};

/*
 * Adds two sides' runs, whose digests it borrows. `size` is theirs if a side is a scaling study,
 * and else NULL. Regions match by their name and the last part of their file's.
 */
int comparison_add(struct comparison *comparison, const struct digest *old,
                   const struct digest *new, const char *size, struct error *err);

void comparison_clear(struct comparison *comparison);

/* Starts zeroed but for the comparison. */
struct comparison_walk {
    const struct comparison *comparison;
    bool failed; /* memory ran short */
    size_t part, row;
    struct change *changes; /* of the region at hand */
    size_t count, next;
};

/* Region by region. NULL after the last, or a failure. A change lasts until the next call. */
const struct change *comparison_next(struct comparison_walk *walk);

void comparison_walk_clear(struct comparison_walk *walk);

#endif
