#include "topology/view/cpu_run.h"

static bool advance(struct cpu_run whole, struct cpu_run *part)
{
    part->first = part->end = part->end ? part->end : whole.first;
    return part->first < whole.end;
}

static int key(const struct cpu *cpu, enum run_kind kind)
{
    const int keys[] = {
        [RUN_SOCKET] = cpu->socket,
        [RUN_NUMA] = cpu->numa,
        [RUN_LLC] = cpu->llc,
        [RUN_CORE] = cpu->core,
    };
    return keys[kind];
}

bool run_next(struct cpu_run whole, enum run_kind kind, struct cpu_run *part)
{
    if (!advance(whole, part))
        return false;
    while (part->end < whole.end && key(part->end, kind) == key(part->first, kind))
        part->end++;
    return true;
}

bool run_next_cache(const struct topology *topology, struct cpu_run whole, int level,
                    struct cpu_run *part, const struct cache **cache)
{
    if (!advance(whole, part))
        return false;
    *cache = topology_cache(topology, part->first->id, level);
    /* A core stays whole, even where each of its threads claims a cache, as under QEMU. */
    do
        part->end++;
    while (part->end < whole.end &&
           (part->end->thread || (*cache && cpulist_find(&(*cache)->cpus, part->end->id) >= 0)));
    return true;
}

struct cpu_run run_machine(const struct topology *topology)
{
    return (struct cpu_run){topology->cpus, topology->cpus + topology->cpu_count};
}

int run_cores(struct cpu_run run)
{
    return run.end[-1].core - run.first->core + 1;
}

int run_cache_levels(const struct topology *topology)
{
    return topology->cache_count ? topology->caches[topology->cache_count - 1].level : 0;
}
