/*
 * Groups that are counted at the same time on a list of CPUs, and read from outside: it opens a
 * plan for a process or for whole CPUs. What cannot be counted is absent, not an error.
 */
#ifndef PERFCTR_WHOLE_SET_H
#define PERFCTR_WHOLE_SET_H

#include "perfctr/plan/gaps.h"
#include "perfctr/whole/column.h"
#include "result/reading/count.h"

#include <sys/resource.h>

struct counter_set;

/*
 * Opens the counters, stopped, and raises the limit on open files if they need that. The groups
 * and `result`, which gets the reasons for absent values, must outlive the set. If the
 * limit cannot be raised enough, it fails with the code EMFILE; a pooled site needs far fewer.
 */
struct counter_set *counter_set_open(const struct event_set *const *groups, size_t group_count,
                                     const struct counter_site *site, struct result *result,
                                     struct error *err);

/* The same for one group. */
struct counter_set *counter_set_open_one(const struct event_set *group,
                                         const struct counter_site *site, struct result *result,
                                         struct error *err);

void counter_set_close(struct counter_set *set);

/* Begins an interval. A set may be started and stopped any number of times. */
void counter_set_start(struct counter_set *set);

/* Ends the interval and begins the next. */
void counter_set_read(struct counter_set *set);

/* Ends the interval. */
void counter_set_stop(struct counter_set *set);

/*
 * Top-down shares lose precision unless they are read often. While the set runs, call
 * counter_set_poll() with this period in seconds, which is INFINITY if there is no need.
 */
double counter_set_poll_period(const struct counter_set *set);
void counter_set_poll(struct counter_set *set);

/* After the last stop, once the process has ended: `usage` stands in for what was refused. */
void counter_set_finish(struct counter_set *set, const struct rusage *usage);

/*
 * Fills a group's row for the column of site->cpus[column]: its time, and then its events. A unit's
 * counts are in its first column; in a job, they are this process's part of them.
 */
void counter_set_row(const struct counter_set *set, enum counter_period period, size_t group,
                     size_t column, struct value *row);

/* The count behind one such value. Events are numbered on through the groups. */
struct count counter_set_count(const struct counter_set *set, enum counter_period period,
                               size_t event, size_t column);

/* Whether all that it counts comes from getrusage(), which knows no CPUs: it is in column 0. */
bool counter_set_is_usage_only(const struct counter_set *set);

/* Whether the process has spent a good part of its time where it is not counted. */
bool counter_set_has_strayed(const struct counter_set *set);

/* Why an event cannot be had, or 0; with `ended`, also why a total is absent. */
uint32_t counter_set_gap(const struct counter_set *set, size_t event, bool ended);

/* Adds those reasons, for all events, to `gaps`. */
void counter_set_add_gaps(const struct counter_set *set, bool ended, struct gaps *gaps);

#endif
