/* The hooks on the start of a thread, and of an OpenMP runtime. */
#include "pin/preload/interpose.h"
#include "pin/preload/pinning.h"
#include "pin/preload/start_routine.h"

#include <errno.h>
#include <semaphore.h>
#include <stdlib.h>
#include <threads.h>

/*
 * The creator places the thread while that waits. So it touches no memory from the wrong CPU, and
 * a program that binds it afterwards, from either side, has the last word.
 */
struct pinned_start {
    uintptr_t routine;
    void *argument;
    int cpu;
    sem_t placed;
};

static struct pinned_start *prepare(uintptr_t routine, void *argument)
{
    struct pinned_start *start = pinning_is_active() ? malloc(sizeof *start) : NULL;
    if (start) {
        *start = (struct pinned_start){routine, argument};
        sem_init(&start->placed, 0, 0);
    }
    return start;
}

/* `thread` is NULL if none could be created. */
static void place(struct pinned_start *start, const pthread_t *thread,
                  const pthread_attr_t *attributes, uintptr_t routine)
{
    int cancel_state;
    if (!thread) {
        free(start);
        return;
    }
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    start->cpu = pinning_place(*thread, attributes, routine);
    sem_post(&start->placed);
    pthread_setcancelstate(cancel_state, NULL);
}

static struct pinned_start await_place(struct pinned_start *shared)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    while (sem_wait(&shared->placed) < 0 && errno == EINTR)
        errno = 0;
    struct pinned_start start = {shared->routine, shared->argument, shared->cpu};
    free(shared);
    pinning_thread_runs(start.cpu);
    pthread_setcancelstate(cancel_state, NULL);
    return start;
}

static void *run_pthread(void *shared)
{
    struct pinned_start start = await_place(shared);
    return ((void *(*)(void *))start.routine)(start.argument);
}

static int run_c11_thread(void *shared)
{
    struct pinned_start start = await_place(shared);
    return ((thrd_start_t)start.routine)(start.argument);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

INTERPOSED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              void *(*routine)(void *), void *argument)
{
    struct pinned_start *start = prepare((uintptr_t)routine, argument);
    uintptr_t original = start_routine_begin((uintptr_t)routine);
    int status = NEXT(pthread_create)(thread, attributes, start ? run_pthread : routine,
                                      start ? start : argument);
    start_routine_end();
    if (start)
        place(start, status == 0 ? thread : NULL, attributes, original);
    return status;
}

INTERPOSED int thrd_create(thrd_t *thread, thrd_start_t routine, void *argument)
{
    struct pinned_start *start = prepare((uintptr_t)routine, argument);
    int status =
        NEXT(thrd_create)(thread, start ? run_c11_thread : routine, start ? start : argument);
    if (start)
        place(start, status == thrd_success ? thread : NULL, NULL, (uintptr_t)routine);
    return status;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* LLVM's and Intel's runtimes first look for a tool, as the OpenMP standard prescribes. */
void *ompt_start_tool(unsigned version, const char *runtime);
INTERPOSED void *ompt_start_tool(unsigned version, const char *runtime)
{
    __typeof__(ompt_start_tool) *tool = NEXT(ompt_start_tool);
    pinning_openmp_starts();
    return tool ? tool(version, runtime) : NULL;
}
