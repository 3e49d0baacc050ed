/*
 * The hooks on affinity masks. A runtime such as a JVM reads its thread's mask to learn how many
 * CPUs the process has, so it is told the whole list. Any other caller gets the thread's real mask.
 */
#include "base/kernel.h"
#include "pin/preload/interpose.h"
#include "pin/preload/origin.h"
#include "pin/preload/pinning.h"

#include <stdatomic.h>
#include <unistd.h>

#define CALLER ((uintptr_t)__builtin_return_address(0))

/* Then a mask of one CPU may be the runtime's own choice. */
static atomic_bool runtime_binds;

static bool is_one_cpu(size_t size, const cpu_set_t *set)
{
    return CPU_COUNT_S(size, set) == 1;
}

static void widen(uintptr_t caller, size_t size, cpu_set_t *set)
{
    if (pinning_has_begun() && !runtime_binds && is_one_cpu(size, set) &&
        origin_of(caller).counts_cpus)
        mask_add_list(size, set);
}

static bool is_own(pid_t thread)
{
    return !thread || thread == getpid() || thread == KERNEL_THREAD_ID();
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

INTERPOSED int sched_getaffinity(pid_t thread, size_t size, cpu_set_t *set)
{
    int status = NEXT(sched_getaffinity)(thread, size, set);
    if (status == 0 && is_own(thread))
        widen(CALLER, size, set);
    return status;
}

INTERPOSED int sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *set)
{
    int status = NEXT(sched_setaffinity)(thread, size, set);
    if (status == 0 && is_own(thread) && is_one_cpu(size, set) && origin_of(CALLER).counts_cpus)
        runtime_binds = true;
    return status;
}

/* GCC's OpenMP runtime reads the mask with this as it is loaded, and then binds the thread. */
INTERPOSED int pthread_getaffinity_np(pthread_t thread, size_t size, cpu_set_t *set)
{
    if (pinning_is_active() && origin_of(CALLER).kind == ORIGIN_OPENMP)
        pinning_openmp_starts();
    int failure = NEXT(pthread_getaffinity_np)(thread, size, set);
    if (!failure)
        widen(CALLER, size, set);
    return failure;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
