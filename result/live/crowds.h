/*
 * Threads that share a CPU. Its runtime in a marker's region is the time in which any of them was
 * there. That is not recorded, which would slow every pass, but it often follows from what is.
 * In a function it is, among threads that live at the same time, the longest or their CPU time.
 */
#ifndef RESULT_LIVE_CROWDS_H
#define RESULT_LIVE_CROWDS_H

#include "result/live/nodes.h"
#include "result/result.h"

/* Of one rank. Starts zeroed. */
struct crowds {
    struct stint *stints;
    size_t count;
};

/* Notes that a node has gone into this row of the rank's place. */
int crowds_add(struct crowds *crowds, const struct live_entries *entries,
               const struct live_nodes *nodes, size_t node, const struct result *result,
               size_t place, const struct result_row *row, struct error *err);

/* If any CPU is shared: sets the span of each row's time, unless a marker's could be 2.5% off. */
int crowds_share_out(struct crowds *crowds, const struct result *result, struct result_rank *rank,
                     struct error *err);

void crowds_clear(struct crowds *crowds);

#endif
