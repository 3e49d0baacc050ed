/*
 * Opens and closes rows in the calling thread's tree, which is held. Unlike a timer, such a row is
 * never throttled, and several can share one look at the clock: `*now` is 0 until one has looked.
 */
#ifndef INTERCEPT_OPENMP_ROWS_H
#define INTERCEPT_OPENMP_ROWS_H

#include "runtime/core/tree.h"
#include "runtime/profiler/profiler.h"

static inline uint64_t rows_time(uint64_t *now)
{
    return *now ? *now : (*now = corescope_ticks());
}

/* Opens the region whatever the select file says. NULL if memory is short. */
static inline struct node *rows_open(struct thread *thread, struct region *region, uint64_t *now)
{
    struct node *node = tree_find(thread, region->key);
    if (!LIKELY(node)) {
        *now = 0; /* Making the node takes time. */
        if (!(node = corescope_child(thread, region)))
            return NULL;
    }
    uint64_t *start = live_start(node->totals);
    if (LIKELY(node->plain && !*start)) {
        node->cookie = 0;
        thread->top = node;
        *start = *now = *now ? *now : ticks_read();
    } else {
        tree_enter(thread, node, 0);
        *now = 0;
    }
    return node;
}

/* Returns the region if its row was opened. Either argument may be NULL. */
static inline struct region *rows_enter(struct thread *thread, struct region *region, uint64_t *now)
{
    return thread && region && profiler_admits(thread, region) && rows_open(thread, region, now)
               ? region
               : NULL;
}

/* Without `counts`, the pass adds its time but no call. Either argument may be NULL. */
static inline void rows_leave(struct thread *thread, const struct region *region, bool counts,
                              uint64_t *now)
{
    if (!thread || !region)
        return;
    struct node *node = thread->top;
    if (LIKELY(node->region == region && node->plain && !node->repeats)) {
        uint64_t *words = node->totals->words;
        *thread->last_stop = *now = *now ? *now : ticks_read();
        words[READING_TICKS] += *now - words[1];
        words[1] = 0;
        if (counts)
            tree_count_call(node);
        thread->top = node->parent;
    } else if ((node = tree_leave(thread, region->key))) {
        node->totals->calls -= !counts;
        *now = thread->last_stop[READING_TICKS];
    }
}

#endif
