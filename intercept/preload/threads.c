/* The timers of a thread's life, and of creating and awaiting it. */
#include "pin/preload/interpose.h"
#include "pin/preload/start_routine.h"
#include "runtime/profiler/profiler.h"

#include <pthread.h>
#include <stdlib.h>

struct start {
    void *(*routine)(void *);
    void *argument;
    struct region *timer; /* NULL for a thread that is not the program's own, such as MPI's */
};

static void *run_thread(void *shared)
{
    struct start start = *(struct start *)shared;
    int saved = profiler_shield();
    free(shared);
    if (start.timer)
        profiler_unshield(saved);
    profiler_enter(start.timer);
    void *result = start.routine(start.argument);
    profiler_leave(start.timer);
    return result;
}

static struct start *prepare(void *(*routine)(void *), void *argument)
{
    bool measured = !profiler_is_busy();
    int saved = profiler_shield();
    const void *original = (const void *)start_routine_begin((uintptr_t)routine);
    struct start *start = profiler_is_measuring() ? malloc(sizeof *start) : NULL;
    if (start) {
        *start = (struct start){routine, argument};
        if (measured)
            start->timer = profiler_timer_at("[PTHREAD] ", original);
    }
    profiler_unshield(saved);
    return start;
}

static struct region *enter(const char *name)
{
    struct region *timer =
        profiler_wants_call() ? profiler_timer(name, GROUP_DEFAULT, "TAU_DEFAULT") : NULL;
    profiler_enter(timer);
    return timer;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

INTERPOSED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              void *(*routine)(void *), void *argument)
{
    struct start *start = prepare(routine, argument);
    struct region *timer = enter("pthread_create");
    int status = NEXT(pthread_create)(thread, attributes, start ? run_thread : routine,
                                      start ? start : argument);
    profiler_leave(timer);
    start_routine_end();
    if (status != 0)
        free(start);
    return status;
}

INTERPOSED int pthread_join(pthread_t thread, void **result)
{
    struct region *timer = enter("pthread_join");
    int status = NEXT(pthread_join)(thread, result);
    profiler_leave(timer);
    return status;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
