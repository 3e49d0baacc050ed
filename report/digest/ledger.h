/* An entry spread out with its metrics: a line for each place, and a line for each whole run. */
#ifndef REPORT_DIGEST_LEDGER_H
#define REPORT_DIGEST_LEDGER_H

#include "report/digest/digest.h"

/* The columns: these, then one for each event of the group, then one for each metric. */
enum { LEDGER_CALLS, LEDGER_UNTIMED_CALLS, LEDGER_TIME, LEDGER_EVENTS };

enum scope { INCLUSIVE, EXCLUSIVE, SCOPE_COUNT };

struct ledger_lines {
    size_t count, width;
    struct value *values[SCOPE_COUNT]; /* line after line */
};

struct ledger {
    const struct result_group *group;
    size_t first_metric;        /* a column */
    struct ledger_lines places; /* in the order of the entry's records */
    /*
     * For each repeat that ran the region, its places taken as one: counts add up, the time is the
     * longest, and the metrics follow from those. Places without a finished pass add only calls.
     */
    struct ledger_lines runs;
    size_t *run_of_place; /* a line of `runs` for each line of `places` */
    double *peaks;        /* room for ledger_peak() */
};

/* Of the values in one column that were measured. Without any, `count` is 0 and the rest NaN. */
struct column_summary {
    size_t count;
    double sum, mean, minimum, maximum;
    double deviation; /* of a sample; NaN for a single value */
    size_t highest;   /* the line of the maximum */
    float coverage;   /* the lowest */
    uint32_t reason;  /* why some value is absent, or 0 */
};

/* Clear the ledger also after a failure. */
int ledger_fill(struct ledger *ledger, const struct digest *digest, const struct entry *entry,
                struct error *err);
void ledger_clear(struct ledger *ledger);

size_t ledger_width(const struct result_group *group);

/* "Calls", "Time [s]", or an event's or metric's name. */
const char *ledger_column_name(const struct result_group *group, size_t column);

static inline struct value *ledger_value(const struct ledger_lines *lines, enum scope scope,
                                         size_t line, size_t column)
{
    return &lines->values[scope][line * lines->width + column];
}

struct column_summary ledger_summarize(const struct ledger_lines *lines, enum scope scope,
                                       size_t column);

/*
 * The highest value of a place within each run, in the mean of the runs; NaN without any. Unlike
 * the maximum, it does not grow with the differences between runs.
 */
double ledger_peak(const struct ledger *ledger, enum scope scope, size_t column);

#endif
