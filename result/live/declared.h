/* The work that a program declared for its regions, which becomes a group of its own. */
#ifndef RESULT_LIVE_DECLARED_H
#define RESULT_LIVE_DECLARED_H

#include "result/live/entries.h"
#include "result/result.h"

/* Starts zeroed. */
struct declared {
    int32_t group;                /* in the result, if anything was declared */
    struct live_amounts *by_node; /* in its finished passes */
    struct keyset regions;        /* numbers `by_region`, by thread and region */
    struct live_amounts *by_region;
};

/* Clear it also after a failure. */
int declared_read(struct declared *declared, const struct live_entries *entries,
                  struct result *result, struct error *err);

/* Whether the node's thread has declared work for the node's region, on any path. */
bool declared_covers(const struct declared *declared, const struct live_entries *entries,
                     size_t node);

/* Fills in the events of such a node's row. */
void declared_fill(const struct declared *declared, const struct live_entries *entries, size_t node,
                   struct result *result, struct value *values);

void declared_clear(struct declared *declared);

#endif
