/* How each region and metric changed between two results. */
#ifndef REPORT_COMPARE_COMPARISON_H
#define REPORT_COMPARE_COMPARISON_H

#include "report/compare/change.h"
#include "report/digest/digest.h"

enum { FAILURE_SIZE = 64 };

/* Starts zeroed. */
struct comparison {
    const char *names[SIDE_COUNT]; /* of the inputs */
    struct change *changes;        /* region by region */
    size_t count;
    char failures[SIDE_COUNT][FAILURE_SIZE]; /* how a run of that side failed, or "" */
    struct strlist sizes; /* if a side is a scaling study: those that were compared */
};

/* Regions match by their name and the last part of their file's. */
int comparison_build(struct comparison *comparison, const struct digest *old,
                     const struct digest *new, struct error *err);

/* Instead, for scaling studies: adds the changes between two sides' runs of one size. */
int comparison_add_size(struct comparison *comparison, const struct digest *old,
                        const struct digest *new, const char *size, struct error *err);

void comparison_clear(struct comparison *comparison);

#endif
