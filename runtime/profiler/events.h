#ifndef RUNTIME_PROFILER_EVENTS_H
#define RUNTIME_PROFILER_EVENTS_H

#include "runtime/core/tree.h"

/* Whether events that have a context are also counted for each call path. */
void events_configure(bool contexts);

/* As profiler_trigger(), for a thread that is held. */
void events_add(struct thread *thread, struct region *event, double value, bool with_context);

#endif
