#include "bench/levels.h"

#include <math.h>

/* A virtual machine may report caches that are far smaller than the real ones. */
#define LEAST_MEMORY_SET 512e6

struct cache_portion {
    double least, most;
};

/* How much of that level's caches the CPUs have each. */
static struct cache_portion portion_of(const struct topology *topology, const struct cpulist *cpus,
                                       int level)
{
    struct cache_portion portion = {INFINITY, 0};
    for (size_t i = 0; i < cpus->count; i++) {
        const struct cache *cache = topology_cache(topology, cpus->ids[i], level);
        double users = 0;
        for (size_t k = 0; cache && k < cpus->count; k++)
            users += cpulist_find(&cache->cpus, cpus->ids[k]) >= 0;
        double bytes = cache ? (double)cache->size / users : 0;
        portion = (struct cache_portion){fmin(portion.least, bytes), fmax(portion.most, bytes)};
    }
    return portion;
}

static double memory_set(const struct topology *topology, const struct cpulist *cpus, double memory)
{
    double cached = 0, count = (double)cpus->count;
    for (int level = 1; level <= LEVEL_MOST_CACHES; level++)
        cached += portion_of(topology, cpus, level).most;
    double bytes = fmin(fmax(16 * cached, LEAST_MEMORY_SET / count), memory / 2 / count);
    return bytes >= 4 * cached ? bytes : 0;
}

uint64_t level_working_set(const struct topology *topology, const struct cpulist *cpus, int level,
                           uint64_t memory)
{
    if (level == LEVEL_MEMORY)
        return (uint64_t)memory_set(topology, cpus, (double)memory);
    double own = portion_of(topology, cpus, level).least;
    if (level == 1 || own == 0)
        return (uint64_t)(own / 2);
    /* A last level that is hardly larger than the one before holds only what that one evicts. */
    double inner = portion_of(topology, cpus, level - 1).most;
    double least = fmin(2 * inner, inner + 0.8 * own);
    return (uint64_t)fmax(least, fmin(own / 2, 8 * inner));
}
