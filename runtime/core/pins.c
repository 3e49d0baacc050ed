#include "runtime/core/pins.h"

#include "base/kernel.h"
#include "pin/preload/hook.h"
#include "runtime/core/lock.h"
#include "runtime/core/process.h"
#include "runtime/core/workers.h"

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

int pins_cpu(pid_t thread)
{
    cpu_mask mask;
    if (sched_getaffinity(thread, sizeof mask, mask) < 0 || CPU_COUNT_S(sizeof mask, mask) != 1)
        return LIVE_NONE;
    int cpu = 0;
    while (!CPU_ISSET_S((size_t)cpu, sizeof mask, mask))
        cpu++;
    return cpu;
}

void pins_note_late(struct worker *worker, pid_t thread)
{
    if (worker->cpu != LIVE_NONE)
        return;
    worker->cpu = pins_cpu(thread);
    for (struct track *track = worker->tracks; track; track = track->next)
        if (track->layout)
            track->layout->cpu = worker->cpu;
}

void pins_check(struct worker *worker)
{
    if (worker->cpu != LIVE_NONE || !lock_take())
        return;
    pins_note_late(worker, 0);
    lock_release();
}

void pins_place_main(void)
{
    if (corescope_pin_main_thread && process_setup()->brief->cpu_count > 0)
        corescope_pin_main_thread();
}

void pins_place_caller(void)
{
    const struct brief *brief = process_setup()->brief;
    size_t count = brief->cpu_count;
    pins_place_main();
    /* LLVM's OpenMP would take the main thread's one CPU for all that the program may use. */
    if (count == 0 || (KERNEL_THREAD_ID() == getpid() && dlsym(RTLD_DEFAULT, "__kmpc_fork_call")) ||
        !lock_take())
        return;
    if (pins_cpu(0) == LIVE_NONE) {
        const int32_t *cpus = brief_cpus(brief);
        cpu_mask mask = {0};
        CPU_SET_S((size_t)cpus[(size_t)workers_own_number() % count], sizeof mask, mask);
        sched_setaffinity(0, sizeof mask, mask);
    }
    lock_release();
}
