/* Goes through the messages of all streams in causal order, and pairs sends with receives. */
#ifndef TRACE_MERGE_REPLAY_H
#define TRACE_MERGE_REPLAY_H

#include "runtime/profiler/message.h"
#include "trace/merge/trace.h"

struct transfer {
    struct profiler_message message;
    uint32_t from, to; /* streams */
    int64_t sent, arrived;
};

typedef int transfer_visitor(void *context, const struct transfer *transfer, struct error *err);

/*
 * Times include the processes' offsets. With `correcting`, a receive that would still precede its
 * send is put just after it, by a correction of its stream. `visit` may be NULL.
 */
int replay_messages(struct trace *trace, bool correcting, transfer_visitor *visit, void *context,
                    struct error *err);

#endif
