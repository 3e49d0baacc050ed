/* Timers for the wrappers of OpenMP and MPI, which have the usual cases inline. */
#ifndef RUNTIME_PROFILER_QUICK_H
#define RUNTIME_PROFILER_QUICK_H

#include "runtime/core/tree.h"
#include "runtime/profiler/attention.h"

/* A region's `mode`. It never goes back. A timer's `data` is its group. */
enum timer_mode { TIMER_NEW, TIMER_TIMED, TIMER_THROTTLED, TIMER_EXCLUDED };

static inline enum timer_mode timer_mode(const struct region *region)
{
    return __atomic_load_n(&region->mode, __ATOMIC_RELAXED);
}

/* The rare cases of the functions below. */
EXPORTED bool profiler_admits(struct thread *thread, struct region *timer);
EXPORTED uint64_t profiler_enter_mpi(struct region *timer);
EXPORTED uint64_t profiler_leave_mpi(struct region *timer, uint64_t started);

static inline bool quick_needs_no_verdict(const struct region *timer)
{
    return timer_mode(timer) == TIMER_TIMED &&
           !atomic_load_explicit(&profiler_attention, memory_order_relaxed);
}

/* Whether the select file and the switches let it start, for a caller that holds the thread. */
static inline bool quick_admits(struct thread *thread, struct region *timer)
{
    return LIKELY(quick_needs_no_verdict(timer)) || profiler_admits(thread, timer);
}

/*
 * The timer's node under the innermost one, if it is `plain` and not open; else NULL. A timer's
 * key is its address, which saves two loads that the clock would wait for.
 */
static inline struct node *quick_find(const struct thread *thread, const struct region *timer)
{
    for (uintptr_t at = tree_hash(thread->top, (uintptr_t)timer);; at++) {
        struct node *node = thread->slots[at & thread->slot_mask];
        if (!LIKELY(node))
            return NULL;
        if (LIKELY(node->region == timer && node->parent == thread->top))
            return LIKELY(node->plain && !node->totals->words[1]) ? node : NULL;
    }
}

/* Ends the innermost node, which must be `plain`. Without `counts` it gets time, but no call. */
static inline void quick_stop(struct thread *thread, struct node *node, uint64_t now, bool counts)
{
    uint64_t *words = node->totals->words;
    *thread->last_stop = now;
    words[READING_TICKS] += now - words[1];
    words[1] = 0;
    if (counts)
        tree_count_call(node);
    thread->top = node->parent;
}

/* The ticks that the calling thread has spent in the timers of MPI calls. */
EXPORTED extern __thread uint64_t profiler_mpi_ticks __attribute__((tls_model("initial-exec")));

/*
 * As profiler_enter_call(). Returns the ticks at which the timer started, or 0 if it did not: that
 * call then feeds PARALLEL_UNTIMED_MPI_TIME. These calls do not nest.
 */
ALWAYS_INLINE uint64_t quick_enter_mpi(struct region *timer)
{
    struct thread *thread = corescope_thread;
    if (!LIKELY(timer && quick_needs_no_verdict(timer) && thread_try_hold(thread, true)))
        return profiler_enter_mpi(timer);
    struct node *node = quick_find(thread, timer);
    if (!LIKELY(node)) {
        thread_release(thread);
        return profiler_enter_mpi(timer);
    }
    node->cookie = (uintptr_t)__builtin_dwarf_cfa();
    thread->top = node;
    uint64_t started = node->totals->words[1] = ticks_read();
    thread_release(thread);
    return started;
}

/* Takes what that has returned. Only after a start, it returns the ticks of the stop. */
ALWAYS_INLINE uint64_t quick_leave_mpi(struct region *timer, uint64_t started)
{
    struct thread *thread = corescope_thread;
    if (!LIKELY(started && thread_try_hold(thread, false)))
        return profiler_leave_mpi(timer, started);
    struct node *node = thread->top;
    if (!LIKELY(node->region == timer && node->plain && !node->repeats)) {
        thread_release(thread);
        return profiler_leave_mpi(timer, started);
    }
    uint64_t stopped = ticks_read();
    quick_stop(thread, node, stopped, true);
    thread_release(thread);
    profiler_mpi_ticks += stopped > started ? stopped - started : 0;
    return stopped;
}

#endif
