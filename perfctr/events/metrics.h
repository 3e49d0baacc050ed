/* Fits a group's formulas to the units that the machine has. */
#ifndef PERFCTR_EVENTS_METRICS_H
#define PERFCTR_EVENTS_METRICS_H

#include "formula/formula.h"
#include "perfctr/events/catalog.h"
#include "perfctr/events/group_text.h"

/*
 * Adds the metrics of the file at `path` to a set that has its events. MBOX*C0 becomes the sum
 * over all units. In a sum over units, those that the machine lacks become 0: they move no data.
 */
int metrics_resolve(const struct catalog *catalog, const struct group_text *text, const char *path,
                    struct event_set *set, struct error *err);

/* Whether the formula has the counter's name as a whole word, in any letter case. */
bool metrics_mention(const char *formula, const char *counter);

/* Compiles a formula over the set's counters. */
struct formula *metrics_compile(const struct event_set *set, const char *formula,
                                struct error *err);

#endif
