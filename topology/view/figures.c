#include "topology/view/figures.h"

#include <stdio.h>
#include <string.h>

size_t figure_cores_per_socket(const struct topology *topology)
{
    int most = 0;
    for (const struct cpu *first = topology->cpus, *cpu = first;
         cpu < topology->cpus + topology->cpu_count; cpu++) {
        if (cpu->socket != first->socket)
            first = cpu;
        if (cpu->core - first->core > most)
            most = cpu->core - first->core;
    }
    return (size_t)most + 1;
}

int figure_die_in_socket(const struct topology *topology, const struct cpu *cpu)
{
    const struct cpu *first = cpu;
    while (first > topology->cpus && first[-1].socket == cpu->socket)
        first--;
    return cpu->die - first->die;
}

bool cache_same_class(const struct cache *a, const struct cache *b)
{
    return a->level == b->level && a->size == b->size && a->ways == b->ways &&
           a->line_size == b->line_size;
}

bool cache_leads_class(const struct topology *topology, const struct cache *cache)
{
    for (const struct cache *earlier = cache; earlier > topology->caches;)
        if (cache_same_class(--earlier, cache))
            return false;
    return true;
}

size_t cache_class_threads(const struct topology *topology, const struct cache *cache)
{
    size_t most = 0;
    for (size_t i = 0; i < topology->cache_count; i++)
        if (cache_same_class(&topology->caches[i], cache) && topology->caches[i].cpus.count > most)
            most = topology->caches[i].cpus.count;
    return most;
}

const char *figure_cache_size(uint64_t bytes, char text[static FIGURE_SIZE])
{
    uint64_t unit = bytes < MEGABYTE ? 1024 : MEGABYTE;
    if (bytes)
        snprintf(text, FIGURE_SIZE, "%.*f %s", bytes % unit ? 2 : 0, (double)bytes / (double)unit,
                 unit == MEGABYTE ? "MB" : "kB");
    else
        snprintf(text, FIGURE_SIZE, "-");
    return text;
}

const char *figure_megabytes(uint64_t bytes, char text[static FIGURE_SIZE])
{
    snprintf(text, FIGURE_SIZE, "%g", (double)bytes / MEGABYTE);
    if (!strchr(text, '.') || strchr(text, 'e'))
        snprintf(text, FIGURE_SIZE, "%.1f", (double)bytes / MEGABYTE);
    return text;
}
