/*
 * Lets the sampler meet each thread as it starts, also one that never starts a timer. A sanitizer
 * may not know the thread yet, so the thread must not call free() or the like here.
 */
#include "pin/preload/interpose.h"
#include "pin/preload/start_routine.h"
#include "sampling/cpu_timers.h"
#include "sampling/sampler.h"

#include <errno.h>
#include <pthread.h>
#include <threads.h>

enum { MOST_STARTING_THREADS = 4096 };

static struct sampled_start {
    void *_Atomic routine; /* NULL while the entry is free */
    void *argument;
} starts[MOST_STARTING_THREADS];

/* NULL if the thread is to start as it is. */
RUNS_EARLY static struct sampled_start *prepare(void *routine, void *argument)
{
    for (size_t i = 0; sampler_is_on() && i < MOST_STARTING_THREADS; i++) {
        void *none = NULL;
        if (atomic_compare_exchange_strong(&starts[i].routine, &none, routine)) {
            starts[i].argument = argument;
            return &starts[i];
        }
    }
    return NULL;
}

static void conclude(struct sampled_start *start, bool has_started)
{
    int saved = errno;
    cpu_timers_keep_signal();
    errno = saved;
    if (!has_started)
        start->routine = NULL;
}

/* Frees the entry, and returns its routine. */
RUNS_EARLY static void *begin(struct sampled_start *start)
{
    void *routine = atomic_exchange(&start->routine, NULL);
    sampler_meet_thread(true);
    return routine;
}

RUNS_EARLY static void *run_pthread(void *start)
{
    void *argument = ((struct sampled_start *)start)->argument;
    return ((void *(*)(void *))begin(start))(argument);
}

RUNS_EARLY static int run_c11_thread(void *start)
{
    void *argument = ((struct sampled_start *)start)->argument;
    return ((thrd_start_t)begin(start))(argument);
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
