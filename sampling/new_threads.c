/* Lets the sampler meet each thread as it starts, also one that never starts a timer. */
#include "pin/preload/interpose.h"
#include "pin/preload/start_routine.h"
#include "runtime/profiler/profiler.h"
#include "sampling/cpu_timers.h"
#include "sampling/sampler.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <threads.h>

struct sampled_start {
    void *routine, *argument;
};

/* NULL if the thread is to start as it is. */
RUNS_EARLY static struct sampled_start *prepare(void *routine, void *argument)
{
    if (!sampler_is_on())
        return NULL;
    int saved = profiler_shield();
    struct sampled_start *start = malloc(sizeof *start);
    if (start)
        *start = (struct sampled_start){routine, argument};
    profiler_unshield(saved);
    return start;
}

static void discard(struct sampled_start *start)
{
    int saved = profiler_shield();
    free(start);
    profiler_unshield(saved);
}

static void conclude(struct sampled_start *start, bool has_started)
{
    int saved = errno;
    cpu_timers_keep_signal();
    errno = saved;
    if (!has_started)
        discard(start);
}

static struct sampled_start begin(struct sampled_start *shared)
{
    struct sampled_start start = *shared;
    discard(shared);
    sampler_meet_thread(true);
    return start;
}

static void *run_pthread(void *shared)
{
    struct sampled_start start = begin(shared);
    return ((void *(*)(void *))start.routine)(start.argument);
}

static int run_c11_thread(void *shared)
{
    struct sampled_start start = begin(shared);
    return ((thrd_start_t)start.routine)(start.argument);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

RUNS_EARLY INTERPOSED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                         void *(*routine)(void *), void *argument)
{
    struct sampled_start *start = prepare((void *)routine, argument);
    if (!start)
        return NEXT(pthread_create)(thread, attributes, routine, argument);
    start_routine_begin((uintptr_t)routine);
    int status = NEXT(pthread_create)(thread, attributes, run_pthread, start);
    start_routine_end();
    conclude(start, status == 0);
    return status;
}

INTERPOSED int thrd_create(thrd_t *thread, thrd_start_t routine, void *argument)
{
    struct sampled_start *start = prepare((void *)routine, argument);
    if (!start)
        return NEXT(thrd_create)(thread, routine, argument);
    int status = NEXT(thrd_create)(thread, run_c11_thread, start);
    conclude(start, status == thrd_success);
    return status;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
