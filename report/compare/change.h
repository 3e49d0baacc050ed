/* One quantity of one region in two results, and what its change means. */
#ifndef REPORT_COMPARE_CHANGE_H
#define REPORT_COMPARE_CHANGE_H

#include "result/result.h"

enum side { OLD, NEW, SIDE_COUNT };

/* A quantity over the repeats of one side. `mean` is NaN if it was not measured. */
struct observation {
    bool present; /* that side has the region and the quantity */
    size_t runs;
    double mean, deviation;
};

/* Its strings belong to the results. */
struct change {
    const struct result_region *region;
    const char *group;    /* "" for time and calls, which add up over the groups */
    const char *quantity; /* "Time [s]", or an event's or metric's name */
    size_t instance;      /* among those of that name: memory channels all count the same event */
    enum meaning_direction direction; /* neither for an event or the calls */
    struct observation sides[SIDE_COUNT];
    const char *size; /* of the runs, if a side is a scaling study; else NULL */
    bool run_failed;  /* on either side, so that the change is neither better nor worse */
};

/* In per cent of the old mean: infinite for a rise from 0, and NaN if a side has no value. */
double change_percent(const struct change *change);

/*
 * How large a change the spread of the repeats explains, in per cent of the old mean: half of the
 * 95% confidence interval. NaN if neither side was repeated.
 */
double change_noise_percent(const struct change *change);

/* "worse", "better", "within the noise", "only in OLD" and so on. */
const char *change_verdict(const struct change *change);

#endif
