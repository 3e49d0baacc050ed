/*
 * A node that its thread lends to another. It serves for a wait whose end only that other thread
 * sees. Nobody can read the waiting thread's counters then, so the node has time alone.
 */
#ifndef RUNTIME_CORE_LOAN_H
#define RUNTIME_CORE_LOAN_H

#include "runtime/core/private.h"

/* It stays valid after its thread has ended. */
struct loan {
    struct live_node *totals; /* NULL if there is none */
    uint64_t *latest_ticks;   /* up to which the lender's open regions count, if it is killed */
};

/* The node of `region` under the held thread's `top`. The thread must not enter that itself. */
EXPORTED struct loan corescope_lend_child(struct thread *thread, struct region *region);

/* Adds a pass that lasted so many ticks. */
static inline void loan_add_pass(struct loan loan, uint64_t ticks)
{
    if (ticks)
        __atomic_fetch_add(&loan.totals->words[READING_TICKS], ticks, __ATOMIC_RELAXED);
    __atomic_fetch_add(&loan.totals->calls, 1, __ATOMIC_RELAXED);
}

/*
 * Tells when that pass was over. This takes a cache line from the lender, and a later pass would
 * wait for that. So add the passes of all loans first.
 */
static inline void loan_end_pass(struct loan loan, uint64_t end)
{
    __atomic_store_n(loan.latest_ticks, end, __ATOMIC_RELAXED);
}

#endif
