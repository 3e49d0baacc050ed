/* Finds the processes and streams of a raw trace. */
#ifndef TRACE_MERGE_LOAD_H
#define TRACE_MERGE_LOAD_H

#include "trace/merge/trace.h"

/*
 * `directories`, which end with NULL, are the TRACEDIRs of one job, or the raw folders in them.
 * `program` is NULL, or a copy of the traced one. Clear the trace after a failure too.
 */
int trace_load(struct trace *trace, char *const *directories, const char *program,
               struct error *err);

void trace_clear(struct trace *trace);

#endif
