#include "runtime/profiler/unwind.h"

#include "runtime/profiler/shield.h"
#include "runtime/profiler/timers.h"

static const struct node *function_from(const struct node *node)
{
    while (node->parent && node->region->kind != LIVE_CODE)
        node = node->parent;
    return node->parent ? node : NULL;
}

void unwind_return(struct thread *thread, uintptr_t key)
{
    const struct node *own = timers_find_on_stack(thread, key);
    if (own && own->repeats) {
        corescope_leave(thread, key);
        return;
    }
    for (const struct node *node; own && (node = function_from(thread->top)) != own;)
        corescope_leave(thread, node->region->key);
    if (timers_is_innermost(thread, key))
        timers_stop_innermost(thread);
    else
        timers_stop_outer(thread, key);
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
