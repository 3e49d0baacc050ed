/*
 * The calling thread's call tree. The usual cases are inline, and take no lock. An entry hook is:
 *
 *     struct thread *thread = thread_hold(true);
 *     if (!thread)
 *         return;
 *     struct node *node = tree_find(thread, (uintptr_t)function);
 *     if (node || (node = corescope_child(thread, corescope_function(function))))
 *         tree_enter(thread, node, stack_address);
 *     thread_release(thread);
 *
 * The open regions are `thread->top` and its parents. In a forked child they are open again, with
 * totals from 0. When a thread ends, its open functions are left.
 *
 * profile/library/frame_hooks.c has the usual cases in assembly too: change both together.
 */
#ifndef RUNTIME_CORE_TREE_H
#define RUNTIME_CORE_TREE_H

#include "runtime/core/hints.h"
#include "runtime/core/private.h"
#include "runtime/core/ticks.h"

#include <stdatomic.h>

/* A region as reached through its callers. The base of a tree has no parent, and the key 0. */
struct node {
    struct node *parent;
    struct region *region;
    struct live_node *totals;
    uintptr_t cookie; /* given when it was entered; 0 for a marker */
    uint32_t repeats; /* entries within the open pass that have no node of their own */
    bool plain;       /* it needs only ticks_read() */
    bool watched;     /* it needs only that and the observer */

    /* The runtime's own. What a marker's start and stop need fills the first cache line. */
    bool recursive;
    uint8_t way;            /* of enum marker_way */
    const char *name;       /* the region's */
    const char *literal;    /* a tag at this address is the region's, and cannot change */
    struct node *successor; /* a guess: the marker that was started after it last time */

    int32_t number;
    uint32_t depth;
    struct node *same_region;
    struct node *next; /* in a list of open regions that are not on the stack */
    union {
        struct live_user_event *user_event;
        struct live_work *work;
        struct live_correction *correction; /* of a timer's node in the index */
    };
    struct stretch **stretches; /* one for each unit, if it reads those */
    bool is_inside;             /* of them */
    bool has_only_time;     /* its totals, which another thread may be writing, have the width 1 */
    bool entered_outer : 1; /* it has entered those of an outer pass of its region */
    bool has_children : 1;
    uint8_t skipped_starts; /* the profiler's own */
    /* If a change of group has split its pass: the pass's number, and when it went on here. */
    uint32_t pass;
    uint64_t resumed_at;
    struct parameters *parameters; /* NULL unless a pass has had one */
};

_Static_assert(sizeof(struct node) <= 128, "a node takes two cache lines");

struct thread {
    struct node *top;
    struct node *parked; /* open regions that have outlasted their parents, linked by `next` */
    struct node **slots; /* a hash table of its nodes, by parent and key */
    uintptr_t slot_mask;
    uint64_t *last_stop; /* a reading */
    corescope_observer *observer;
    atomic_bool stale; /* another thread has switched the group, or ended the round */
    int number;        /* from 0, which is the main thread */
    void *data;        /* the profiler's own */
};

/*
 * The byte before a thread. It is 0 while the thread is held, so that a signal handler, or a
 * function that the runtime calls, stays out. The kernel also zeroes it in every child process.
 */
static inline volatile uint8_t *thread_gate(struct thread *thread)
{
    return (volatile uint8_t *)((uintptr_t)thread - 1);
}

EXPORTED extern __thread struct thread *corescope_thread __attribute__((tls_model("initial-exec")));

/* The rare cases of the inline functions. */
EXPORTED bool corescope_is_held(void);
EXPORTED struct thread *corescope_hold(bool entering);
EXPORTED void corescope_enter(struct thread *thread, struct node *node);

/*
 * Leaves the innermost open pass of the region with this key, and returns its node; NULL if there
 * is none. If that is not `thread->top`, the regions inside it stay open, and nothing is lost.
 */
EXPORTED struct node *corescope_leave(struct thread *thread, uintptr_t key);

/* The node of `region` under `thread->top`, made if need be. NULL without a region or memory. */
EXPORTED struct node *corescope_child(struct thread *thread, struct region *region);

/* After longjmp(): leaves the open regions whose cookie, a stack address, is from 1 to `limit`. */
EXPORTED void corescope_unwind(struct thread *thread, uintptr_t limit);

/*
 * Adds a number to a LIVE_EVENT_NAME; `in_context`, to the event "name : a => b" instead. Returns
 * its totals, or NULL. They serve tree_add_value() while the thread and its `last_stop` are the
 * same.
 */
EXPORTED struct live_user_event *corescope_user_event(struct thread *thread, struct region *name,
                                                      double value, bool in_context);

static inline void tree_add_value(struct live_user_event *event, double value)
{
    if (!LIKELY(event->count)) {
        event->minimum = event->maximum = value;
        event->sum = event->sum_of_squares = 0;
    }
    event->minimum = value < event->minimum ? value : event->minimum;
    event->maximum = value > event->maximum ? value : event->maximum;
    event->sum += value;
    event->sum_of_squares += value * value;
    event->count++;
}

struct region_totals {
    uint64_t calls, untimed_calls;
    double seconds;
};

/*
 * The finished passes of a region over all its paths, in the current group. Fills at most
 * `capacity` events, with NaN if not measured, and returns how many.
 */
EXPORTED size_t corescope_totals(struct thread *thread, const struct region *region,
                                 struct region_totals *totals, double *events, size_t capacity);

/* For an observer: the current group, and the counts of its events since their counters started. */
EXPORTED size_t corescope_events_at(struct thread *thread, const struct node *node,
                                    const uint64_t *reading, uint32_t *group, double *events,
                                    size_t capacity);

/* Zeroes all the thread's totals. Open passes start again. */
EXPORTED void corescope_purge(struct thread *thread);

/* Also books the open pass of a node on the stack to a row for this name and value. */
EXPORTED void corescope_parameter(struct thread *thread, struct node *node, const char *name,
                                  int64_t value);

/* Adds to what the profile says of a timer in this thread. The call tree stays as measured. */
EXPORTED void corescope_correct(struct thread *thread, struct region *timer,
                                struct live_difference difference);

/*
 * Makes a task: a tree with a thread's number, or with the next one for LIVE_NONE, that no real
 * thread stands behind. It measures time alone, has no observer, and lasts until a fork. It needs
 * no holding, but its users must take turns. NULL if the number is in use.
 */
EXPORTED struct thread *corescope_add_task(int number);

/* Threads with one number share a profile. False if an observer may know the old number. */
EXPORTED bool corescope_renumber(struct thread *thread, int number);

/* The usual case of thread_hold() for `corescope_thread`. It calls nothing; false in any other. */
static inline bool thread_try_hold(struct thread *thread, bool entering)
{
    if (!LIKELY(thread && *thread_gate(thread) &&
                !(entering && atomic_load_explicit(&thread->stale, memory_order_relaxed))))
        return false;
    *thread_gate(thread) = 0;
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

/* As thread_hold(), for a caller that has fetched `corescope_thread`. */
static inline struct thread *thread_hold_own(struct thread *thread, bool entering)
{
    return LIKELY(thread_try_hold(thread, entering)) ? thread : corescope_hold(entering);
}

/*
 * The calling thread, set up if it is new; NULL if the process is not measured or the thread is
 * held already. All other functions here need it held. Pass false in order to leave a region.
 */
static inline struct thread *thread_hold(bool entering)
{
    return thread_hold_own(corescope_thread, entering);
}

static inline bool thread_is_held(void)
{
    return corescope_thread && !*thread_gate(corescope_thread) && corescope_is_held();
}

static inline void thread_release(struct thread *thread)
{
    atomic_signal_fence(memory_order_seq_cst);
    *thread_gate(thread) = 1;
}

#define TREE_HASH_FACTOR 0x9e3779b97f4a7c15U
enum { TREE_PARENT_FACTOR = 31, TREE_HASH_SHIFT = 36 };

static inline uintptr_t tree_hash(const struct node *parent, uintptr_t key)
{
    return ((uint64_t)(uintptr_t)parent * TREE_PARENT_FACTOR + key) * TREE_HASH_FACTOR >>
           TREE_HASH_SHIFT;
}

static inline struct node *tree_find_under(const struct thread *thread, const struct node *parent,
                                           uintptr_t key)
{
    for (uintptr_t at = tree_hash(parent, key);; at++) {
        struct node *node = thread->slots[at & thread->slot_mask];
        if (!node || LIKELY(node->parent == parent && node->region->key == key))
            return node;
    }
}

/* The node with this key under `thread->top`, or NULL if it has not been made yet. */
static inline struct node *tree_find(const struct thread *thread, uintptr_t key)
{
    return tree_find_under(thread, thread->top, key);
}

/* Enters a child of `thread->top`. */
static inline void tree_enter(struct thread *thread, struct node *node, uintptr_t cookie)
{
    uint64_t *start = &node->totals->words[1];
    node->cookie = cookie;
    if (LIKELY(node->plain && !*start)) {
        thread->top = node;
        *start = ticks_read();
    } else if (node->watched && !*start) {
        thread->top = node;
        *start = ticks_read();
        thread->observer(thread, node, true, start);
    } else {
        corescope_enter(thread, node);
    }
}

/* Only once the pass is closed: after a kill, a reader counts an open pass as one more call. */
static inline void tree_count_call(struct node *node)
{
    __atomic_signal_fence(__ATOMIC_RELEASE);
    node->totals->calls++;
}

/* Counts a call of a child of `thread->top` without entering it. */
static inline void tree_count_untimed(struct node *node)
{
    node->totals->untimed_calls++;
}

/* As corescope_leave(). The node's `totals` then have its calls, and words[READING_TICKS]. */
static inline struct node *tree_leave(struct thread *thread, uintptr_t key)
{
    struct node *node = thread->top;
    if (!LIKELY(node->region->key == key && (node->plain || node->watched) && !node->repeats))
        return corescope_leave(thread, key);
    uint64_t now = ticks_read(), *words = node->totals->words;
    *thread->last_stop = now;
    words[READING_TICKS] += now - words[1];
    words[1] = 0;
    tree_count_call(node);
    thread->top = node->parent;
    if (!LIKELY(node->plain))
        thread->observer(thread, node, false, thread->last_stop);
    return node;
}

#endif
