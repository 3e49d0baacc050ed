/*
 * A place of a result as TAU's timers:
 * - A region is "name", or "name [{file} {line,0}]". Its label is the timer's group.
 * - ROW_THROTTLED adds " [THROTTLED]". Untimed calls get a row of their own, "name [UNTIMED]" in
 *   the group TAU_UNTIMED, so that the time for a call stays true.
 * - REGION_SAMPLE rows, a tree of stack frames under the timer that they fell in, become TAU's
 *   [CONTEXT], [UNWIND] and [SAMPLE] rows. Beneath the last come [INLINED] rows.
 * - If the root is a phase, each timer has a row "phase => timer" in place of its call paths.
 * - A parameter's value has the row "name [ <key> = <value> ]".
 * - The root, ".TAU application", is a region like any other: the producer adds it.
 */
#ifndef RESULT_TAU_EXPORT_H
#define RESULT_TAU_EXPORT_H

#include "result/flat.h"
#include "result/tau/file.h"

/* One of a row's values, as TAU knows it. */
struct tau_metric {
    const char *name; /* "TIME", "PAPI_TOT_INS" */
    size_t value;     /* ROW_TIME, or ROW_EVENTS plus the event's position */
    double scale;     /* to TAU's unit: 1e6 for TIME, which is in microseconds */
};

/* The lowest share of the time for which any of the rank's places counted the metric. */
float tau_coverage(const struct result *result, const struct result_rank *rank, int32_t group,
                   const struct tau_metric *metric);

/* Gives a flat total the numbers that the program has set for it. False if there are none. */
bool tau_correct(struct total *total, const struct result_place *place);

/*
 * Fills `file` from the place's rows of one group. Call paths keep their innermost
 * `callpath_depth` frames; with 0 there are none. `file` borrows from `result` and `metric`.
 */
int tau_export(struct tau_file *file, const struct result *result, const struct result_place *place,
               int32_t group, const struct tau_metric *metric, size_t callpath_depth,
               struct error *err);

#endif
