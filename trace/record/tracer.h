/* TAU_TRACE=1: records all that the profiler sees. */
#ifndef TRACE_RECORD_TRACER_H
#define TRACE_RECORD_TRACER_H

#include "result/result.h"
#include "runtime/profiler/settings.h"
#include "trace/format.h"

/*
 * Has the profiler pass user events and messages to the trace in `folder`, which is absolute.
 * Returns the observer that must see every timed start and stop, or NULL. The last process of a job
 * to end has the trace converted.
 */
corescope_observer *tracer_start(const char *folder, const struct trace_format *format,
                                 struct profiler_settings *profiler, struct error *err);

/* That observer. */
corescope_observer tracer_observe;

/* Whether counters have been recorded. Then the trace needs their names from the result. */
bool tracer_has_counters(void);
void tracer_name_counters(const struct result *result);

#endif
