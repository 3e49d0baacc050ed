#ifndef RUNTIME_PROFILER_EVENTS_H
#define RUNTIME_PROFILER_EVENTS_H

#include "runtime/core/tree.h"
#include "runtime/profiler/message.h"

/* Defines the events for messages, if those are tracked. */
void events_start(void);

/* As profiler_trigger(), for a thread that is held. */
void events_add(struct thread *thread, struct region *event, double value, bool with_context);

/* A message that the program tells of itself. */
void events_add_message(struct profiler_message message, bool sent);

#endif
