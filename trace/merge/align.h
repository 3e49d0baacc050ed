/* Sets the processes' clocks against one another. */
#ifndef TRACE_MERGE_ALIGN_H
#define TRACE_MERGE_ALIGN_H

#include "trace/merge/trace.h"

/*
 * Gives each process the least offset by which its messages arrive after they were sent. Clocks
 * that drift leave a remainder, for replay_messages() to correct. The trace then starts at 0, which
 * is `*origin` nanoseconds after 1970.
 */
int align_clocks(struct trace *trace, int64_t *origin, struct error *err);

#endif
