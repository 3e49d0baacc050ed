#include "bench/sharing.h"

#include "base/array.h"
#include "base/clock.h"
#include "perfctr/whole/usage.h"

#include <stdio.h>

/* Interrupts and the kernel's own threads take about 1% of an idle machine. */
#define LEAST_OWN_SHARE 0.95
/* A sibling's time comes in ticks of 10 ms, and may include the rest of this process. */
#define MOST_SIBLING_SHARE 0.25
#define SIBLING_SLACK_SECONDS 0.02

/* The other hardware threads of the run's cores. Starts zeroed. */
struct siblings {
    struct cpulist cpus;
    uint64_t *before, *after; /* the nanoseconds for which each had been busy */
};

static void clear_siblings(struct siblings *siblings)
{
    cpulist_clear(&siblings->cpus);
    free(siblings->before);
    free(siblings->after);
}

static bool uses_cpu(const struct run_order *order, int cpu)
{
    for (size_t g = 0; g < order->group_count; g++)
        if (cpulist_find(&order->groups[g].cpus, cpu) >= 0)
            return true;
    return false;
}

static bool is_sibling(const struct run_order *order, const struct cpu *cpu)
{
    const struct topology *topology = order->topology;
    for (const struct cpu *it = topology->cpus; it < topology->cpus + topology->cpu_count; it++)
        if (it->core == cpu->core && uses_cpu(order, it->id))
            return !uses_cpu(order, cpu->id);
    return false;
}

static int find_siblings(struct siblings *siblings, const struct run_order *order,
                         struct error *err)
{
    for (size_t i = 0; i < order->topology->cpu_count; i++) {
        const struct cpu *cpu = &order->topology->cpus[i];
        if (is_sibling(order, cpu) && cpulist_add(&siblings->cpus, cpu->id, err) < 0)
            return -1;
    }
    siblings->before = array_new(siblings->cpus.count, sizeof *siblings->before);
    siblings->after = array_new(siblings->cpus.count, sizeof *siblings->after);
    return siblings->before && siblings->after ? 0 : error_no_memory(err);
}

static bool read_busy_time(const struct cpulist *cpus, uint64_t *nanoseconds)
{
    struct counter_site site = {.cpus = cpus->ids, .cpu_count = cpus->count};
    return cpus->count && usage_of_cpus(nanoseconds, &site) == 0;
}

static void judge_siblings(const struct siblings *siblings, double seconds, struct sharing *sharing)
{
    for (size_t i = 0; i < siblings->cpus.count && !sharing->found; i++) {
        double busy = ((double)siblings->after[i] - (double)siblings->before[i]) / 1e9;
        sharing->found = busy > MOST_SIBLING_SHARE * seconds + SIBLING_SLACK_SECONDS;
        if (sharing->found)
            snprintf(sharing->cause, sizeof sharing->cause,
                     "a core was shared: its other hardware thread, CPU %d, was busy",
                     siblings->cpus.ids[i]);
    }
}

static void judge_threads(const struct run_outcome *outcome, struct sharing *sharing)
{
    const struct thread_outcome *worst = outcome->threads;
    for (size_t i = 1; i < outcome->thread_count; i++)
        if (outcome->threads[i].cpu_share < worst->cpu_share)
            worst = &outcome->threads[i];
    *sharing = (struct sharing){worst->cpu_share < LEAST_OWN_SHARE};
    if (sharing->found)
        snprintf(sharing->cause, sizeof sharing->cause,
                 "CPU %d was shared: a thread had it for only %d%% of the time", worst->cpu,
                 (int)(100 * worst->cpu_share));
}

int sharing_run(const struct run_order *order, int tries, struct run_outcome *outcome,
                struct sharing *sharing, struct error *err)
{
    SCOPED(clear_siblings) struct siblings siblings = {0};
    if (find_siblings(&siblings, order, err) < 0)
        return -1;
    for (;;) {
        double start = clock_seconds();
        bool watched = read_busy_time(&siblings.cpus, siblings.before);
        if (run_kernel(order, outcome, err) < 0)
            return -1;
        judge_threads(outcome, sharing);
        if (watched && read_busy_time(&siblings.cpus, siblings.after))
            judge_siblings(&siblings, clock_seconds() - start, sharing);
        if (!sharing->found || --tries <= 0)
            return 0;
        free(outcome->threads);
    }
}
