/*
 * Starting and stopping a function or timer: the hot path. All of it needs the thread held.
 *
 * An untimed call opens nothing, and yet each stop must find its own start. So a call of a region
 * that is open already is always timed, and a stop ends the region whenever it is open.
 *
 * profile/library/frame_hooks.c has the usual cases in assembly too: change both together.
 */
#ifndef RUNTIME_PROFILER_TIMERS_H
#define RUNTIME_PROFILER_TIMERS_H

#include "runtime/core/tree.h"
#include "runtime/profiler/attention.h"
#include "runtime/profiler/quick.h"
#include "runtime/profiler/settings.h"

/* A region is reviewed when a path's calls first pass the throttle's limit, and at this period. */
enum { TIMERS_REVIEW_PERIOD = 1024 };

/* A region's `traits`. */
enum {
    TRAIT_ALWAYS_TIMED = 1, /* it is not throttled */
    TRAIT_PHASE = 2,
    TRAIT_WITHOUT_CONTEXT = 4, /* of an event, for now */
};

static inline unsigned long timers_group(const struct region *timer)
{
    return (uintptr_t)__atomic_load_n(&timer->data, __ATOMIC_RELAXED);
}

/* The node of `region` under the open one, made if need be. Judges a region that is new. */
struct node *timers_add_node(struct thread *thread, struct region *region);

/* The same for a function. */
struct node *timers_add_function(struct thread *thread, const void *function);

/* Once recursion has made too many paths: the open node that a call counts in instead, or NULL. */
struct node *timers_stand_in(const struct thread *thread, uintptr_t key);

bool timers_may_start(struct thread *thread, const struct region *region);
void timers_review(struct thread *thread, const struct node *node);

/* Deals with the usual call of a region that is no longer timed; false for any other call. */
static inline bool timers_skip(struct node *node)
{
    enum timer_mode mode = timer_mode(node->region);
    if (mode == TIMER_TIMED || node->recursive ||
        atomic_load_explicit(&attention_wanted, memory_order_relaxed))
        return false;
    if (mode == TIMER_THROTTLED)
        tree_count_untimed(node);
    return true;
}

static inline void timers_start(struct thread *thread, struct node *node, uintptr_t stack_address)
{
    enum timer_mode mode = timer_mode(node->region);
    bool allowed = LIKELY(!atomic_load_explicit(&attention_wanted, memory_order_relaxed)) ||
                   timers_may_start(thread, node->region);
    if ((mode == TIMER_TIMED && allowed) || node->recursive)
        tree_enter(thread, node, stack_address);
    else if (mode == TIMER_THROTTLED && allowed)
        tree_count_untimed(node);
}

static inline bool timers_is_innermost(const struct thread *thread, uintptr_t key)
{
    return thread->top->region->key == key;
}

static inline void timers_stop_innermost(struct thread *thread)
{
    const struct node *node = tree_leave(thread, thread->top->region->key);
    uint64_t calls = node->totals->calls;
    if (!LIKELY(calls % TIMERS_REVIEW_PERIOD && calls != profiler_settings.throttled_call))
        timers_review(thread, node);
}

/* Whether a region that is not the innermost is open, as far as can be told at once. */
static inline bool timers_may_be_outer(const struct thread *thread, uintptr_t key)
{
    const struct node *node = tree_find(thread, key);
    return !node || node->recursive;
}

/* The innermost node on the stack that has this key, or NULL. */
struct node *timers_find_on_stack(const struct thread *thread, uintptr_t key);

/* Ends such a region, with a note about the overlap. False if it was not open. */
bool timers_stop_outer(struct thread *thread, uintptr_t key);

/* The whole of a stop, for a task. */
void timers_stop(struct thread *task, struct region *timer);

/* ---- These hold the calling thread themselves. ---- */

/* 0 stands for a group that never runs. */
void timers_set_group(struct region *timer, unsigned long group);

/* Gives the present call of the innermost function or timer a parameter. */
void timers_add_parameter(const char *name, int64_t value);

/*
 * For a timer whose stop will not name it. If it does not start, the next call of
 * timers_take_skipped_start() at this place is true, and that stop must end nothing else.
 */
void timers_enter_for_any_stop(struct region *timer);
bool timers_take_skipped_start(void);

#endif
