/*
 * Works out a CPU's runtime in a region when several threads are pinned to that CPU (a crowd).
 * For a marker, that is the time in which any of the threads was in the region. Recording it would
 * slow every pass, so it is bounded from each thread's first start, last stop and total.
 * For a function, threads whose lives overlap count as the longest of them, or as their CPU time
 * together if that is more.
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

/*
 * If any CPU has a crowd, sets the span of each row's time to the thread's part of the CPU's
 * runtime. A marker's span stays 0, for unknown, if it could be more than 2.5% off.
 */
int crowds_set_spans(struct crowds *crowds, const struct result *result, struct result_rank *rank,
                     struct error *err);

void crowds_clear(struct crowds *crowds);

#endif
