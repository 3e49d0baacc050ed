/* Untimed calls are the most frequent by far: their way has only tail calls, and saves nothing. */
#include "profile/library/hooks.h"

#include "profile/library/life.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/timers.h"
#include "runtime/profiler/unwind.h"

#define APART __attribute__((noinline))

/*
 * The C library has hooks that do nothing, and precedes libTAU when only a library or plug-in needs
 * that. So the wrappers have the linker call ours by these names.
 */
EXPORTED void __wrap___cyg_profile_func_enter(void *function, void *call_site)
    __attribute__((alias("__cyg_profile_func_enter")));
EXPORTED void __wrap___cyg_profile_func_exit(void *function, void *call_site)
    __attribute__((alias("__cyg_profile_func_exit")));

/* A function that is not open in this thread, and never will be again. */
static __thread void *last_untimed __attribute__((tls_model("initial-exec")));

APART static void start_and_release(struct thread *thread, struct node *node, uintptr_t stack)
{
    timers_start(thread, node, stack);
    thread_release(thread);
}

APART static void enter_rarely(void *function, uintptr_t stack)
{
    profiler_start();
    struct thread *thread = thread_hold(true);
    if (!thread)
        return;
    life_start();
    /* After dlclose(), the address may be another function's. */
    last_untimed = NULL;
    struct node *node = tree_find(thread, (uintptr_t)function);
    struct node *stand_in = node ? NULL : timers_stand_in(thread, (uintptr_t)function);
    if (stand_in)
        stand_in->repeats++;
    else if (node || (node = timers_add_function(thread, function)))
        timers_start(thread, node, stack);
    thread_release(thread);
}

void __cyg_profile_func_enter(void *function, void *call_site)
{
    (void)call_site;
    uintptr_t stack = (uintptr_t)__builtin_dwarf_cfa();
    struct thread *thread = corescope_thread;
    bool held = thread_try_hold(thread, true);
    struct node *node = LIKELY(held) ? tree_find(thread, (uintptr_t)function) : NULL;
    if (!LIKELY(node)) {
        if (held)
            thread_release(thread);
        enter_rarely(function, stack);
    } else if (LIKELY(timers_skip(node))) {
        last_untimed = function;
        thread_release(thread);
    } else {
        start_and_release(thread, node, stack);
    }
}

APART static void leave(uintptr_t key)
{
    struct thread *thread = thread_hold(false);
    if (!thread)
        return;
    if (LIKELY(timers_is_innermost(thread, key)))
        timers_stop_innermost(thread);
    else if (timers_may_be_outer(thread, key))
        unwind_return(thread, key);
    thread_release(thread);
}

void __cyg_profile_func_exit(void *function, void *call_site)
{
    (void)call_site;
    if (function != last_untimed)
        leave((uintptr_t)function);
}
