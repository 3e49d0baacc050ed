#include "runtime/profiler/unwind.h"

#include "runtime/profiler/shield.h"
#include "runtime/profiler/timers.h"

static const struct node *function_from(const struct node *node)
{
    while (node->parent && node->region->kind != LIVE_CODE)
        node = node->parent;
    return node->parent ? node : NULL;
}

static void stop(struct thread *thread, uintptr_t key)
{
    if (timers_is_innermost(thread, key))
        timers_stop_innermost(thread);
    else
        timers_stop_outer(thread, key);
}

static bool is_on_stack(const struct thread *thread, const struct node *wanted)
{
    const struct node *node = thread->top;
    while (node && node != wanted)
        node = node->parent;
    return node;
}

void unwind_return_from(struct thread *thread, const struct node *own)
{
    if (!is_on_stack(thread, own)) {
        corescope_leave(thread, own->region->key);
        return;
    }
    for (const struct node *node; (node = function_from(thread->top)) != own;)
        corescope_leave(thread, node->region->key);
    stop(thread, own->region->key);
}

void unwind_return(struct thread *thread, uintptr_t key)
{
    const struct node *own = timers_find_on_stack(thread, key);
    if (!own)
        stop(thread, key);
    else if (own->repeats)
        corescope_leave(thread, key);
    else
        unwind_return_from(thread, own);
}

void Tau_unwound_frames(void *stack_pointer)
{
    struct thread *thread = corescope_thread ? thread_hold(false) : NULL;
    if (!thread)
        return;
    corescope_unwind(thread, (uintptr_t)stack_pointer - 1);
    thread_release(thread);
}

void Tau_unwound_to(void *stack_pointer)
{
    struct thread *thread = corescope_thread ? thread_hold(false) : NULL;
    if (!thread)
        return;
    uintptr_t level = (uintptr_t)stack_pointer;
    corescope_unwind(thread, level - 1);
    /*
     * Functions that were inlined into the one that goes on have its stack pointer too. One that
     * has a timer open may be about to stop it.
     */
    for (const struct node *caller; thread->top->cookie == level &&
                                    (caller = function_from(thread->top->parent)) &&
                                    caller->cookie == level;)
        corescope_leave(thread, thread->top->region->key);
    thread_release(thread);
}

void unwind_before_jump(uintptr_t stack_pointer)
{
    if (!shield_outlasts_jump(stack_pointer))
        corescope_abandon_call();
    if (stack_pointer)
        Tau_unwound_to((void *)stack_pointer);
}
