/* What a node with parameters keeps of its children, to tell their part in each pass. */
#ifndef RUNTIME_CORE_CHILDREN_H
#define RUNTIME_CORE_CHILDREN_H

#include "runtime/core/worker.h"

struct child_link {
    const struct live_node *totals;
    struct child_link *next;
};

/* A node with these is neither plain nor watched, so each of its stops reaches parameters.c. */
struct parameters {
    struct child_link *children;
    struct parameter *all, *open;
    uint32_t width;
    /* The children's sums as the present pass began. They are unknown in some first passes. */
    bool knows_sums;
    uint64_t child_calls, child_words[];
};

/* Tells a node that has `parameters` of a new child. False if memory is short. */
static inline bool children_adopt(struct worker *worker, struct node *node,
                                  const struct node *child)
{
    struct child_link *link = arena_allocate(&worker->arena, sizeof *link);
    if (!link)
        return false;
    *link = (struct child_link){child->totals, node->parameters->children};
    node->parameters->children = link;
    return true;
}

#endif
