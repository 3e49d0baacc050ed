/* A node's part in the counts of its socket, cache and core: see perfctr/units/stretch.h. */
#ifndef RUNTIME_CORE_SHARED_H
#define RUNTIME_CORE_SHARED_H

#include "runtime/core/worker.h"

/* Finds the stretches of a new node that has the words for them. False if memory is short. */
bool shared_prepare(struct worker *worker, struct node *node);

/* For a node that has stretches. */
void shared_enter(struct worker *worker, struct node *node);

/* For a node that is inside them. With `counts` false, the pass is not to be counted. */
void shared_leave(struct worker *worker, struct node *node, bool counts);
void shared_take(struct worker *worker, struct node *node);

/*
 * For the units' first thread in the node's region: what all threads have counted there so far.
 * False if a unit had no room for the region.
 */
bool shared_totals(struct worker *worker, const struct node *node, uint64_t *words);

/* Before the node's totals are zeroed. What nobody has taken yet is dropped too. */
void shared_reset(struct worker *worker, const struct node *node);

/* Puts the units' counts since they started into a reading. */
void shared_read(struct worker *worker, uint64_t *reading);

#endif
