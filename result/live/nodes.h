/* What each node of a record has measured. A function's open pass counts to its last reading. */
#ifndef RESULT_LIVE_NODES_H
#define RESULT_LIVE_NODES_H

#include "result/live/entries.h"
#include "result/reading/count.h"

struct node_totals {
    bool has_row;   /* not if it was only registered, was reset, or is the parent process's */
    bool is_timed;  /* else its values are unknown */
    bool is_nested; /* inside a pass of the same region, whose totals include its own */
    uint32_t flags; /* of enum row_flag */
    uint64_t calls, untimed_calls;
    struct reading_totals reading;
};

/* Starts zeroed. */
struct live_nodes {
    struct node_totals *totals; /* parallel to the record's nodes */
    uint64_t *words;
};

/* The totals point into the record. Clear them also after a failure. */
int live_nodes_read(struct live_nodes *nodes, const struct live_entries *entries,
                    struct error *err);

void live_nodes_clear(struct live_nodes *nodes);

static inline bool live_is_marker(const struct live_entries *entries, const struct live_node *node)
{
    return entries->regions[node->region]->kind == LIVE_MARKER;
}

static inline bool live_is_open(const struct live_node *node)
{
    return live_start(node)[READING_TICKS] != 0;
}

#endif
