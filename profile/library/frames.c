#ifdef __x86_64__
#include "profile/library/frames.h"

#include "runtime/profiler/profiler.h"
#include "runtime/profiler/timers.h"
#include "runtime/profiler/unwind.h"

#include <signal.h>
#include <string.h>

/*
 * Whether the node is of a function that an exception has left, seen from a frame that is live. A
 * thread's own data lie above its stack, so a frame beyond those is on another stack.
 */
static bool seems_left(const struct node *node, uintptr_t frame)
{
    uintptr_t own_data = (uintptr_t)&corescope_thread;
    return node->cookie && node->cookie <= frame && node->region->kind == LIVE_CODE &&
           (node->cookie < own_data) == (frame < own_data);
}

static bool is_on_signal_stack(void)
{
    stack_t stack;
    return sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_ONSTACK;
}

static void end_left_functions(struct thread *thread, uintptr_t frame)
{
    if (seems_left(thread->top, frame) && !is_on_signal_stack())
        while (seems_left(thread->top, frame))
            corescope_leave(thread, thread->top->region->key);
}

void frames_enter(const uintptr_t *stack_pointer)
{
    uintptr_t key = stack_pointer[-1];
    uint16_t next_bytes;
    memcpy(&next_bytes, (const void *)key, sizeof next_bytes);
    uintptr_t frame = (uintptr_t)(stack_pointer + (next_bytes == FRAMES_POP_R10));
    profiler_start();
    struct thread *thread = thread_hold(true);
    if (!thread)
        return;
    end_left_functions(thread, frame);
    struct node *node = tree_find(thread, key);
    struct node *stand_in = node ? NULL : timers_stand_in(thread, key);
    if (stand_in)
        tree_count_call(stand_in);
    else if (node || (node = timers_add_function(thread, (const void *)key)))
        timers_start(thread, node, frame);
    thread_release(thread);
}

/* The open node of the call with this frame; NULL if the call is not timed. */
static const struct node *find_frame(const struct thread *thread, uintptr_t frame)
{
    const struct node *node = thread->top;
    while (node && node->cookie < frame)
        node = node->parent;
    if (node && node->cookie == frame)
        return node;
    for (node = thread->parked; node && node->cookie != frame;)
        node = node->next;
    return node;
}

void frames_leave(const uintptr_t *stack_pointer)
{
    uintptr_t frame = (uintptr_t)stack_pointer;
    struct thread *thread = thread_hold(false);
    if (!thread)
        return;
    const struct node *node = find_frame(thread, frame);
    if (node == thread->top)
        timers_stop_innermost(thread);
    else if (node)
        unwind_return_from(thread, node);
    else
        end_left_functions(thread, frame);
    thread_release(thread);
}

void frames_observe(const struct node *node)
{
    struct thread *thread = corescope_thread;
    bool entering = thread->top == node;
    thread->observer(thread, node, entering,
                     entering ? live_start(node->totals) : thread->last_stop);
}

void frames_review(const struct node *node)
{
    timers_review(corescope_thread, node);
}
#endif
