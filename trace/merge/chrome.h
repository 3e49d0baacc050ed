#ifndef TRACE_MERGE_CHROME_H
#define TRACE_MERGE_CHROME_H

#include "trace/merge/trace.h"

#include <stdio.h>

/* Aligns a loaded trace, and writes it as Chrome's JSON. The caller checks `out` for errors. */
int chrome_write(struct trace *trace, bool with_counters, FILE *out, struct error *err);

#endif
