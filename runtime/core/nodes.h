/* Grows a thread's call tree. */
#ifndef RUNTIME_CORE_NODES_H
#define RUNTIME_CORE_NODES_H

#include "runtime/core/worker.h"

/* Gives a new thread its empty table. False if memory is short. */
bool nodes_start(struct worker *worker);

/* Fills in a node that has no totals. A base has no parent. */
void nodes_init(struct node *node, struct node *parent, struct region *region);

/* Adds a node without totals, which is not there yet. NULL if memory is short. */
struct node *nodes_add(struct worker *worker, struct node *parent, struct region *region);

/* The head of the list of the region's nodes in the current group, or NULL if it has none. */
static inline struct node *nodes_head(const struct worker *worker, const struct region *region)
{
    return tree_find_under(&worker->thread, &worker->track->index, region->key);
}

/* The innermost node of the stack with this key, else a parked one, else NULL. */
struct node *nodes_find_open(const struct worker *worker, uintptr_t key);

#endif
