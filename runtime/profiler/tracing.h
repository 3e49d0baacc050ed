/* What the runtime knows of the tracer, which builds on it (trace/record/tracer.c). */
#ifndef RUNTIME_PROFILER_TRACING_H
#define RUNTIME_PROFILER_TRACING_H

#include "runtime/core/tree.h"

/* Gets a user event's value, after the profile has taken it. The thread is held. */
typedef void tracing_sink(struct thread *thread, struct region *event, double value);

/* Set before the profiler starts, if the process is traced. */
extern tracing_sink *tracing_values __attribute__((visibility("hidden")));

static inline bool tracing_is_on(void)
{
    return tracing_values;
}

#endif
