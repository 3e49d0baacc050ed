/* Finds out what this user can count, by trying. */
#ifndef PERFCTR_COUNTERS_PROBE_H
#define PERFCTR_COUNTERS_PROBE_H

#include "perfctr/counters/failure.h"
#include "perfctr/counters/group.h"
#include "perfctr/events/event_set.h"

/*
 * Whether these counters of one PMU can run at the same time: 0, the errno value with which the
 * kernel refuses them, or EBUSY if it has too few free counters.
 */
int counter_try_together(const struct event_encoding *encodings, size_t count,
                         enum event_scope scope);

enum counter_source { COUNTER_NO_SOURCE, COUNTER_PERF, COUNTER_POWERCAP };

struct counter_choice {
    enum counter_source source;
    const struct event_encoding *encodings; /* the event's own, or its alternative */
    size_t encoding_count;
    char reason[COUNTER_FAILURE_SIZE]; /* why there is no source, and the cure */
};

/* The best source that works. `whole_cpu` tells which permission a failure is to ask for. */
struct counter_choice counter_choose(const struct event *event, bool whole_cpu);

/* Whether this user can have the event for a command. It is an event_probe. */
bool counter_probe_event(const struct event *event);

#endif
