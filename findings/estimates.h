/* A group's events and metrics for each function and loop, estimated from the events' samples. */
#ifndef FINDINGS_ESTIMATES_H
#define FINDINGS_ESTIMATES_H

#include "result/result.h"
#include "result/sampled.h"

struct cJSON;

/* Both are NaN if it is absent. The true value is within `error` in about 95 runs of 100. */
struct estimate {
    double value, error;
};

struct estimated_row {
    enum sampled_scope scope;
    const char *routine, *file;
    int line, last_line;
    struct estimate_sum {
        double value, variance;
    } * sums; /* the time and the events, as in a row of the result; over all threads and ranks */
};

struct estimated_group {
    int32_t number, machine; /* in `definitions` */
    struct estimate_column {
        double weight;      /* the most that one sample stands for */
        const char *reason; /* why it is absent everywhere, or NULL */
    } * columns;
    struct keyset keys; /* numbers `rows` */
    struct estimated_row *rows;
    size_t row_count;
};

/* Starts zeroed. */
struct group_estimates {
    struct result *definitions; /* also holds the strings */
    struct estimated_group *groups;
    size_t count;
};

/* Adds the "groups" of a process's entry (result/sampled.h). */
int group_estimates_add(struct group_estimates *estimates, const struct cJSON *process,
                        struct error *err);

/*
 * Fills in the time, the events and then the metrics of a row. A figure is absent if its error is
 * more than half of it.
 */
int group_estimates_of(struct estimate *figures, const struct group_estimates *estimates,
                       const struct estimated_group *group, const struct estimated_row *row,
                       struct error *err);

void group_estimates_clear(struct group_estimates *estimates);

#endif
