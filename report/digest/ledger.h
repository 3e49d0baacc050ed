/* A row of a digest, spread out with its metrics: a line for each whole run, or for each place. */
#ifndef REPORT_DIGEST_LEDGER_H
#define REPORT_DIGEST_LEDGER_H

#include "report/digest/digest.h"

/* The columns: these, then one for each event of the group, then one for each metric. */
enum { LEDGER_CALLS, LEDGER_UNTIMED_CALLS, LEDGER_TIME, LEDGER_EVENTS };

enum scope { INCLUSIVE, EXCLUSIVE, SCOPE_COUNT };

struct ledger_line {
    size_t place; /* 0 for a run */
    int32_t repeat, host, machine;
    uint32_t flags;
};

/* Starts zeroed but for its first two fields. */
struct ledger {
    const struct result_group *group;
    size_t width;
    size_t count;
    struct ledger_line *lines;
    struct value *values; /* by line, then by scope, then by column */
};

size_t ledger_width(const struct result_group *group);

static inline struct ledger ledger_new(const struct digest *digest, size_t row)
{
    const struct result_group *group = &digest->result->groups[digest->summary.rows[row].group];
    return (struct ledger){group, ledger_width(group)};
}

static inline size_t ledger_first_metric(const struct ledger *ledger)
{
    return LEDGER_EVENTS + ledger->group->event_count;
}

/* "Calls", "Time [s]", or an event's or metric's name. */
const char *ledger_column_name(const struct result_group *group, size_t column);

static inline struct value *ledger_value(const struct ledger *ledger, enum scope scope, size_t line,
                                         size_t column)
{
    return &ledger->values[(SCOPE_COUNT * line + scope) * ledger->width + column];
}

/*
 * Fills a new ledger with a line for each of the row's runs, in which its places are one: counts
 * add up, the time is the longest, and the metrics follow from those.
 */
int ledger_fill_runs(struct ledger *ledger, const struct digest *digest, size_t row,
                     struct error *err);

/* Over the lines of such a ledger. `room` holds a number for each. */
struct statistics ledger_statistics(const struct ledger *ledger, enum scope scope, size_t column,
                                    long double *room);

typedef int ledger_visitor(const struct ledger *places, void *context, struct error *err);

/* Visits the row's places in their order, some thousands at a time. */
int ledger_visit_places(const struct digest *digest, size_t row, ledger_visitor *visit,
                        void *context, struct error *err);

/* Appends a line of another ledger of the same row. Returns -1 if memory is short. */
int ledger_copy_line(struct ledger *ledger, const struct ledger *from, size_t line);

void ledger_clear(struct ledger *ledger);

#endif
