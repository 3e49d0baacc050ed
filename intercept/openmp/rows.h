/*
 * Opens and closes rows in the calling thread's tree, which is held. Unlike a timer, such a row is
 * never throttled, and several can share one look at the clock: `*now` is 0 until one has looked.
 */
#ifndef INTERCEPT_OPENMP_ROWS_H
#define INTERCEPT_OPENMP_ROWS_H

#include "runtime/profiler/profiler.h"
#include "runtime/profiler/quick.h"

ALWAYS_INLINE uint64_t rows_time(uint64_t *now)
{
    return LIKELY(*now) ? *now : (*now = corescope_ticks());
}

/* The rare cases of the functions below. The second returns the time, or 0 if nothing was open. */
struct node *rows_open_with_care(struct thread *thread, struct region *region);
uint64_t rows_leave_with_care(struct thread *thread, const struct region *region, bool counts);

/* Opens the region whatever the select file says. NULL if memory is short. */
ALWAYS_INLINE struct node *rows_open(struct thread *thread, struct region *region, uint64_t *now)
{
    struct node *node = quick_find(thread, region);
    if (!LIKELY(node)) {
        *now = 0;
        return rows_open_with_care(thread, region);
    }
    node->cookie = 0;
    thread->top = node;
    node->totals->words[1] = *now = *now ? *now : ticks_read();
    return node;
}

/* Returns the region if its row was opened. Either argument may be NULL. */
ALWAYS_INLINE struct region *rows_enter(struct thread *thread, struct region *region, uint64_t *now)
{
    return LIKELY(thread && region && quick_admits(thread, region) &&
                  rows_open(thread, region, now))
               ? region
               : NULL;
}

/* Without `counts`, the pass adds its time but no call. Either argument may be NULL. */
ALWAYS_INLINE void rows_leave(struct thread *thread, const struct region *region, bool counts,
                              uint64_t *now)
{
    if (!LIKELY(thread && region))
        return;
    struct node *node = thread->top;
    if (!LIKELY(node->region == region && node->plain && !node->repeats)) {
        *now = rows_leave_with_care(thread, region, counts);
        return;
    }
    *now = *now ? *now : ticks_read();
    quick_stop(thread, node, *now, counts);
}

#endif
