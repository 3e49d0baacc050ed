#ifndef TRACE_MERGE_DEFINITIONS_H
#define TRACE_MERGE_DEFINITIONS_H

#include "trace/merge/trace.h"

/*
 * A first pass over all streams. It gives regions, counters and communicators their names and
 * one numbering, and fills in what the streams still lack.
 */
int definitions_read(struct trace *trace, const char *program, struct error *err);

#endif
