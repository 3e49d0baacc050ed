#ifndef RUNTIME_PROFILER_EVENTS_H
#define RUNTIME_PROFILER_EVENTS_H

#include "runtime/core/tree.h"

/* Defines the events for messages, if those are tracked. */
void events_start(void);

/* As profiler_trigger(), for a thread that is held. */
void events_add(struct thread *thread, struct region *event, double value, bool with_context);

#endif
