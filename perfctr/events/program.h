/* Fits an event's definition to the PMUs that count it. */
#ifndef PERFCTR_EVENTS_PROGRAM_H
#define PERFCTR_EVENTS_PROGRAM_H

#include "perfctr/events/catalog.h"

/*
 * Fills in all of `event` but its name and counter. `unit` is a number or UNIT_ALL. An event that
 * the machine lacks becomes absent; only faulty options or terms are errors.
 */
int program_event(const struct catalog *catalog, const struct definition *definition, int unit,
                  const char *options, struct event *event, struct strlist *notes,
                  struct error *err);

/* The definition's terms for that PMU, or NULL for a kind of core that lacks the event. */
const char *program_terms(const struct definition *definition, const char *pmu);

/* Frees all that the event owns. */
void event_clear(struct event *event);

#endif
