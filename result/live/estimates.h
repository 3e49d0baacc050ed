/*
 * Scales multiplexed counts so that a node's is never less than its children's together. The part
 * of each node that is outside its children is scaled by its own coverage, and the parts add up.
 */
#ifndef RESULT_LIVE_ESTIMATES_H
#define RESULT_LIVE_ESTIMATES_H

#include "result/live/nodes.h"

/* Starts zeroed. */
struct estimates {
    long double *numbers; /* by node and event; NULL if nothing was multiplexed */
    size_t event_count;
};

int estimates_make(struct estimates *estimates, const struct live_entries *entries,
                   const struct live_nodes *nodes, size_t event_count, struct error *err);

/* As count_of_event(), for a node. */
struct count estimates_count(const struct estimates *estimates, const struct live_nodes *nodes,
                             size_t node, uint32_t event);

void estimates_clear(struct estimates *estimates);

#endif
