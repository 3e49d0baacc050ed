#include "topology/topology.h"

#include <hwloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every CPU lies in at most one domain of each of these types. G domains may overlap. */
static const char PARTITIONS[] = "NSDCM";
enum { PARTITION_COUNT = sizeof PARTITIONS - 1 };

const struct cpu *topology_cpu(const struct topology *topology, int id)
{
    if (id < 0 || (size_t)id >= topology->id_limit || topology->positions[id] < 0)
        return NULL;
    return &topology->cpus[topology->positions[id]];
}

const struct domain *topology_domain(const struct topology *topology, const char *tag)
{
    for (size_t i = 0; i < topology->domain_count; i++)
        if (strcmp(topology->domains[i].tag, tag) == 0)
            return &topology->domains[i];
    return NULL;
}

const struct domain *topology_domains(const struct topology *topology, char type, size_t *count)
{
    const struct domain *first = NULL;
    *count = 0;
    for (size_t i = 0; i < topology->domain_count; i++)
        if (topology->domains[i].type == type && (*count)++ == 0)
            first = &topology->domains[i];
    return first;
}

const struct cache *topology_cache(const struct topology *topology, int cpu, int level)
{
    for (size_t i = 0; i < topology->cache_count; i++) {
        const struct cache *cache = &topology->caches[i];
        if (cache->level == level && cpulist_find(&cache->cpus, cpu) >= 0)
            return cache;
    }
    return NULL;
}

const struct numa_node *topology_node(const struct topology *topology, int cpu)
{
    const struct cpu *found = topology_cpu(topology, cpu);
    for (size_t i = 0; found && found->numa >= 0 && i < topology->node_count; i++)
        if (topology->nodes[i].domain == found->numa)
            return &topology->nodes[i];
    return NULL;
}

static void cover(size_t *count, int index)
{
    if (index >= 0 && (size_t)index >= *count)
        *count = (size_t)index + 1;
}

static void count_parts(struct topology *topology)
{
    for (size_t i = 0; i < topology->cpu_count; i++) {
        struct cpu *cpu = &topology->cpus[i];
        cpu->thread = i && cpu[-1].core == cpu->core ? cpu[-1].thread + 1 : 0;
        topology->available_count += cpu->available;
        cover(&topology->id_limit, cpu->id);
        cover(&topology->core_count, cpu->core);
        cover(&topology->die_count, cpu->die);
        cover(&topology->socket_count, cpu->socket);
        cover(&topology->llc_count, cpu->llc);
        cover(&topology->numa_count, cpu->numa);
    }
}

static int index_cpus(struct topology *topology, struct error *err)
{
    if (!topology->id_limit || topology->id_limit > CPULIST_LIMIT)
        return error_set(err, "a machine must have CPUs, with numbers below %d", CPULIST_LIMIT);
    topology->positions = malloc(topology->id_limit * sizeof *topology->positions);
    if (!topology->positions)
        return error_no_memory(err);
    memset(topology->positions, -1, topology->id_limit * sizeof *topology->positions);
    for (size_t i = 0; i < topology->cpu_count; i++) {
        int id = topology->cpus[i].id;
        if (id < 0 || topology->positions[id] >= 0)
            return error_set(err, "the machine's CPU number %d is invalid or repeated", id);
        topology->positions[id] = (int)i;
    }
    return 0;
}

static struct domain *name_domains(struct topology *topology, char type, size_t count)
{
    struct domain *first = &topology->domains[topology->domain_count];
    for (size_t i = 0; i < count; i++) {
        first[i].type = type;
        snprintf(first[i].tag, sizeof first[i].tag, "%c%u", type, (unsigned)i);
    }
    topology->domain_count += count;
    return first;
}

static int enter(struct domain *domain, const struct cpu *cpu, struct error *err)
{
    return cpu && cpu->available ? cpulist_add(&domain->compact, cpu->id, err) : 0;
}

static int make_domains(struct topology *topology, struct error *err)
{
    const size_t counts[PARTITION_COUNT] = {1, topology->socket_count, topology->die_count,
                                            topology->llc_count, topology->numa_count};
    size_t total = topology->device_count;
    for (size_t type = 0; type < PARTITION_COUNT; type++)
        total += counts[type];
    topology->domains = calloc(total, sizeof *topology->domains);
    if (!topology->domains)
        return error_no_memory(err);

    for (size_t type = 0; type < PARTITION_COUNT; type++) {
        struct domain *first = name_domains(topology, PARTITIONS[type], counts[type]);
        for (size_t i = 0; i < topology->cpu_count; i++) {
            const struct cpu *cpu = &topology->cpus[i];
            const int homes[PARTITION_COUNT] = {0, cpu->socket, cpu->die, cpu->llc, cpu->numa};
            if (homes[type] >= 0 && enter(&first[homes[type]], cpu, err) < 0)
                return -1;
        }
    }
    topology->domains[0].tag[1] = '\0';

    size_t gpus = 0;
    while (gpus < topology->device_count && topology->devices[gpus].is_gpu)
        gpus++;
    struct domain *first = name_domains(topology, 'G', gpus);
    for (size_t gpu = 0; gpu < gpus; gpu++) {
        const struct cpulist *near = &topology->devices[gpu].cpus;
        for (size_t i = 0; i < near->count; i++)
            if (enter(&first[gpu], topology_cpu(topology, near->ids[i]), err) < 0)
                return -1;
    }
    return 0;
}

static int compare_cores_first(const void *left, const void *right, void *topology)
{
    const struct cpu *a = topology_cpu(topology, *(const int *)left);
    const struct cpu *b = topology_cpu(topology, *(const int *)right);
    return a->thread != b->thread ? a->thread - b->thread : (int)(a - b);
}

static int order_by_cores(struct topology *topology, struct domain *domain, struct error *err)
{
    int last_core = -1;
    for (size_t i = 0; i < domain->compact.count; i++) {
        int core = topology_cpu(topology, domain->compact.ids[i])->core;
        domain->core_count += core != last_core;
        last_core = core;
    }
    struct cpulist *order = &domain->cores_first;
    if (cpulist_append(order, &domain->compact, err) < 0)
        return -1;
    if (order->count)
        qsort_r(order->ids, order->count, sizeof *order->ids, compare_cores_first, topology);
    return 0;
}

int topology_complete(struct topology *topology, struct error *err)
{
    count_parts(topology);
    topology->restricted |= topology->available_count < topology->cpu_count;
    if (index_cpus(topology, err) < 0 || make_domains(topology, err) < 0)
        return -1;
    for (size_t i = 0; i < topology->domain_count; i++)
        if (order_by_cores(topology, &topology->domains[i], err) < 0)
            return -1;
    return 0;
}

uint64_t cache_ways(const struct cache *cache)
{
    if (cache->ways >= 0)
        return (uint64_t)cache->ways;
    return cache->line_size ? cache->size / cache->line_size : 0;
}

uint64_t cache_sets(const struct cache *cache)
{
    uint64_t set_size = cache_ways(cache) * cache->line_size;
    return set_size ? cache->size / set_size : 0;
}

size_t topology_threads_per_core(const struct topology *topology)
{
    int most = 0;
    for (size_t i = 0; i < topology->cpu_count; i++)
        if (topology->cpus[i].thread > most)
            most = topology->cpus[i].thread;
    return (size_t)most + 1;
}

void topology_free(struct topology *topology)
{
    if (!topology)
        return;
    for (size_t i = 0; i < topology->domain_count; i++) {
        cpulist_clear(&topology->domains[i].compact);
        cpulist_clear(&topology->domains[i].cores_first);
    }
    for (size_t i = 0; i < topology->cache_count; i++)
        cpulist_clear(&topology->caches[i].cpus);
    for (size_t i = 0; i < topology->node_count; i++) {
        cpulist_clear(&topology->nodes[i].cpus);
        free(topology->nodes[i].distances);
    }
    for (size_t i = 0; i < topology->device_count; i++) {
        cpulist_clear(&topology->devices[i].cpus);
        free(topology->devices[i].name);
        free(topology->devices[i].interfaces);
    }
    cpulist_clear(&topology->offline);
    free(topology->cpus);
    free(topology->domains);
    free(topology->caches);
    free(topology->nodes);
    free(topology->kinds);
    free(topology->devices);
    free(topology->positions);
    if (topology->hwloc)
        hwloc_topology_destroy(topology->hwloc);
    free(topology);
}
