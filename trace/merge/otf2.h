#ifndef TRACE_MERGE_OTF2_H
#define TRACE_MERGE_OTF2_H

#include "trace/merge/trace.h"

/* Aligns a loaded trace, and writes traces.otf2, traces.def and traces/ in `directory`. */
int otf2_write(struct trace *trace, const char *directory, struct error *err);

#endif
