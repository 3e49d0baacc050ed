/*
 * The entry points that GCC's code calls. LLVM's runtime has them too: its regions and tasks are
 * only announced here, since it tells of them itself.
 */
#include "intercept/openmp/activity.h"
#include "intercept/openmp/ompt.h"
#include "intercept/openmp/stand_ins.h"
#include "intercept/openmp/waits.h"

#include <stdarg.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own. */

/* Begins the definition of a wrapper. A program may have been linked with either runtime. */
#define ENTRY(type, name, version, parameters)                                                     \
    EXPORTED type entry_##name parameters;                                                         \
    EXPORTED type llvm_entry_##name parameters __attribute__((alias("entry_" #name)));             \
    EXPORT_AS(entry_##name, name, version);                                                        \
    EXPORT_AS(llvm_entry_##name, name, LLVM_VERSION);                                              \
    type entry_##name parameters

#define REAL(runtime, name) ((__typeof__(entry_##name) *)(runtime)->functions[CALL_##name])

/* ---- Parallel regions ---- */

struct fork {
    const struct runtime *runtime;
    struct team *team; /* NULL if the call is only passed on */
};

static inline size_t ask(const struct runtime *runtime, enum call question)
{
    return (size_t)((int (*)(void))runtime->functions[question])();
}

static void run_share(void *argument)
{
    struct team *team = argument;
    struct activity *activity = activity_own();
    size_t number = ask(team->runtime, CALL_omp_get_thread_num);
    if (activity)
        activity_share_begin(activity, team, number,
                             number ? 0 : ask(team->runtime, CALL_omp_get_num_threads));
    ((outlined_function *)team->site->address)(team->data);
    if (activity)
        activity_share_end(activity);
}

/* Replaces the function and its data, if the region is measured here. */
static inline void begin_fork(struct fork *fork, outlined_function **body, void **data,
                              unsigned threads)
{
    const struct site *site = activity_site((const void *)*body, SITE_PARALLEL);
    struct activity *activity = activity_own();
    const struct runtime *runtime = activity_runtime(activity, site);
    *fork = (struct fork){runtime};
    if (runtime_is_llvms(runtime))
        ompt_announce(site);
    else if (activity && site->row) /* A site without a row may not last. */
        fork->team = activity_fork(activity, site, runtime,
                                   threads ? threads : ask(runtime, CALL_omp_get_max_threads));
    if (fork->team) {
        if (fork->team->data != *data)
            fork->team->data = *data;
        *body = run_share;
        *data = fork->team;
    }
}

static inline void end_fork(const struct fork *fork)
{
    if (fork->team)
        activity_join(activity_own());
}

/* What each shape has after the function, its data and the number of threads. */
#define PLAIN_PARAMETERS unsigned flags
#define PLAIN_ARGUMENTS flags
#define SECTIONS_PARAMETERS unsigned count, unsigned flags
#define SECTIONS_ARGUMENTS count, flags
#define LOOP_PARAMETERS long start, long end, long step, unsigned flags
#define LOOP_ARGUMENTS start, end, step, flags
#define CHUNKED_LOOP_PARAMETERS long start, long end, long step, long chunk, unsigned flags
#define CHUNKED_LOOP_ARGUMENTS start, end, step, chunk, flags

#define FORK_ENTRY(name, version, shape)                                                           \
    ENTRY(void, name, version,                                                                     \
          (outlined_function * body, void *data, unsigned threads, shape##_PARAMETERS))            \
    {                                                                                              \
        struct fork fork;                                                                          \
        begin_fork(&fork, &body, &data, threads);                                                  \
        REAL(fork.runtime, name)(body, data, threads, shape##_ARGUMENTS);                          \
        end_fork(&fork);                                                                           \
    }

FORK_CALLS(FORK_ENTRY)

ENTRY(unsigned, GOMP_parallel_reductions, "GOMP_5.0",
      (outlined_function * body, void *data, unsigned threads, unsigned flags))
{
    struct fork fork;
    begin_fork(&fork, &body, &data, threads);
    if (fork.team)
        fork.team->first_word = *(void **)fork.team->data;
    unsigned size = REAL(fork.runtime, GOMP_parallel_reductions)(body, data, threads, flags);
    end_fork(&fork);
    return size;
}

/* ---- Waits ---- */

/* Arguments and results that a function does not have are registers, passed on as they are. */
#define WAIT_ENTRY(name, version, kind)                                                            \
    ENTRY(uintptr_t, name, version, (uintptr_t first, uintptr_t second))                           \
    {                                                                                              \
        struct wait wait = begin_wait(__builtin_return_address(0), SITE_##kind);                   \
        uintptr_t result = REAL(wait.runtime, name)(first, second);                                \
        end_wait(wait);                                                                            \
        return result;                                                                             \
    }

WAIT_CALLS(WAIT_ENTRY)

/* It has an index for each loop of the nest, and only the runtime knows how many those are. */
enum { MOST_FURTHER_LOOPS = 32 };
#define EIGHT(at) (at)[0], (at)[1], (at)[2], (at)[3], (at)[4], (at)[5], (at)[6], (at)[7]

#define DOACROSS_ENTRY(name)                                                                       \
    __attribute__((no_sanitize("address", "thread")))                                              \
    ENTRY(void, name, "GOMP_4.5", (long first, ...))                                               \
    {                                                                                              \
        long rest[MOST_FURTHER_LOOPS];                                                             \
        va_list arguments;                                                                         \
        va_start(arguments, first);                                                                \
        for (size_t i = 0; i < MOST_FURTHER_LOOPS; i++)                                            \
            rest[i] = va_arg(arguments, long);                                                     \
        va_end(arguments);                                                                         \
        struct wait wait = begin_wait(__builtin_return_address(0), SITE_ORDERED);                  \
        REAL(wait.runtime, name)                                                                   \
        (first, EIGHT(rest), EIGHT(rest + 8), EIGHT(rest + 16), EIGHT(rest + 24));                 \
        end_wait(wait);                                                                            \
    }

DOACROSS_ENTRY(GOMP_doacross_wait)
DOACROSS_ENTRY(GOMP_doacross_ull_wait)

/* ---- Tasks ---- */

enum { TASK_HAS_DEPENDENCES = 1 << 3, TASKLOOP_HAS_NO_GROUP = 1 << 11 };

/* Replaces the task's function. With `waits`, the call itself is a wait of that kind. */
static inline struct wait begin_spawn(outlined_function **body, bool waits, enum site_kind kind)
{
    struct site *site = activity_site((const void *)*body, SITE_TASK);
    struct activity *activity = activity_own();
    struct wait wait = {waits ? activity : NULL, activity_runtime(activity, site)};
    if (runtime_is_llvms(wait.runtime))
        ompt_announce(site);
    else if (activity)
        *body = stand_in_for(site);
    if (wait.activity)
        activity_wait_begin(activity, site_at(site->address, kind, site));
    return wait;
}

/* Older compilers pass fewer arguments, and then `flags` tells the runtime to ignore the rest. */
ENTRY(void, GOMP_task, "GOMP_2.0",
      (outlined_function * body, void *data, void *copy, long size, long alignment,
       bool is_deferred, unsigned flags, void *dependences, int priority, void *event))
{
    struct wait wait =
        begin_spawn(&body, !is_deferred && flags & TASK_HAS_DEPENDENCES, SITE_TASKWAIT);
    REAL(wait.runtime, GOMP_task)
    (body, data, copy, size, alignment, is_deferred, flags, dependences, priority, event);
    end_wait(wait);
}

#define TASKLOOP_ENTRY(name)                                                                       \
    ENTRY(void, name, "GOMP_4.5",                                                                  \
          (outlined_function * body, void *data, void *copy, long size, long alignment,            \
           unsigned flags, long count, int priority, long start, long end, long step))             \
    {                                                                                              \
        struct wait wait = begin_spawn(&body, !(flags & TASKLOOP_HAS_NO_GROUP), SITE_TASKGROUP);   \
        REAL(wait.runtime, name)                                                                   \
        (body, data, copy, size, alignment, flags, count, priority, start, end, step);             \
        end_wait(wait);                                                                            \
    }

TASKLOOP_ENTRY(GOMP_taskloop)
TASKLOOP_ENTRY(GOMP_taskloop_ull)

/* NOLINTEND(bugprone-macro-parentheses) */
