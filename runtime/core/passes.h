/* Begins and ends passes through regions, in all the cases that tree.h does not have inline. */
#ifndef RUNTIME_CORE_PASSES_H
#define RUNTIME_CORE_PASSES_H

#include "runtime/core/worker.h"

static inline void passes_read(const struct worker *worker, uint64_t *reading)
{
    int failure = meter_read(&worker->track->meter, reading);
    if (failure)
        worker->track->layout->error = failure;
}

/* Takes the readings at the start of a pass through `thread.top`. */
void passes_begin(struct worker *worker, struct node *node);

/* Adds the first words of the open pass up to `now`, and marks the node as not running. */
ALWAYS_INLINE void passes_add(struct live_node *totals, const uint64_t *now, size_t count)
{
    typedef uint64_t two_words __attribute__((vector_size(16), aligned(8), may_alias));
    uint64_t *sum = totals->words, *start = sum + totals->width;
    if (count % 2) {
        count--;
        sum[count] += now[count] - start[count];
    }
    for (; count; count -= 2)
        ((two_words *)(sum + count))[-1] +=
            ((const two_words *)(now + count))[-1] - ((two_words *)(start + count))[-1];
    start[READING_TICKS] = 0;
}

/* Ends the pass of an open node at the thread's last reading. */
void passes_end(struct worker *worker, struct node *node);

/* The open regions, outermost first, linked by `next`. The tree is left as it is. */
struct node *passes_list_open(struct worker *worker);

/* Ends all passes as calls, and lists their regions so. */
struct node *passes_suspend(struct worker *worker);

/*
 * Enters the regions of such a list in the current tree: at `reading`, or now if that is NULL. A
 * pass that comes back to a node stays one call there.
 */
void passes_resume(struct worker *worker, struct node *list, const uint64_t *reading);

/* After a start or stop that was left halfway: only the regions on the stack, or parked, run. */
void passes_repair(struct worker *worker);

/* At the end of a thread: its open markers no longer keep their units counting. */
void passes_abandon(struct worker *worker);

#endif
