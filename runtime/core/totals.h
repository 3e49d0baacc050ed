/* A thread's own view of its totals. The rest of this is declared in tree.h. */
#ifndef RUNTIME_CORE_TOTALS_H
#define RUNTIME_CORE_TOTALS_H

#include "runtime/core/worker.h"

/* Zeroes the totals of all the nodes that `head` lists. */
void totals_reset(struct worker *worker, const struct node *head);

/* Adds work to a marker's node, and to its open pass if it has one. False if memory is short. */
bool totals_declare(const struct worker *worker, struct node *node, struct live_amounts amounts);

#endif
