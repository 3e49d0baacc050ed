/* A group's metrics, derived from its counts. */
#ifndef RESULT_METRICS_H
#define RESULT_METRICS_H

#include "result/result.h"

/* A row's values, and the rank that they come from. `values` is NULL where there are none. */
struct metric_input {
    const struct result_rank *rank;
    const struct value *values;
};

/*
 * Evaluates all metrics of `group` for `count` columns that were measured side by side, into
 * `metrics`, column after column. A metric of shared events alone is "elsewhere" where they are,
 * and its `time` is their span. One that also uses other events sees the count of its column's
 * unit, whichever column holds it.
 */
int metrics_evaluate(const struct result *result, int32_t group, const struct metric_input *columns,
                     size_t count, struct value *metrics, struct error *err);

/* The same for `count` rows of one rank that follow one another, as in an interval. */
int metrics_evaluate_rows(const struct result *result, int32_t group,
                          const struct result_rank *rank, const struct value *rows, size_t count,
                          struct value *metrics, struct error *err);

/* An event of a row as formulas and users see it: its count, or its share of another. */
struct value metrics_shown_event(const struct result_group *group, const struct value *row,
                                 size_t event);

/* Puts those in place of the row's counts. The row is then good only for being shown. */
void metrics_show_events(const struct result_group *group, struct value *row);

/* Whether the metric relates counts to one another, so that its sum over places means nothing. */
bool metrics_is_ratio(const struct result *result, int32_t group, size_t metric);

#endif
