/* A stream's events as the writers need them: aligned, numbered for the whole trace, and nested. */
#ifndef TRACE_MERGE_EVENTS_H
#define TRACE_MERGE_EVENTS_H

#include "trace/merge/reader.h"

/*
 * The item's time counts from the start of the trace. Its number is the position of its region,
 * counter or communicator. Definitions are left out.
 */
typedef int event_visitor(void *context, const struct stream_item *event, struct error *err);

/* Regions that are still open are left at the end. */
int events_visit(const struct trace *trace, size_t stream, event_visitor *visit, void *context,
                 struct error *err);

#endif
