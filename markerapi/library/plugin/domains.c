/* NUMA nodes, affinity domains and CPU expressions. */
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/host.h"
#include "topology/expression.h"
#include "topology/load.h"
#include "topology/readings.h"

#include <stdlib.h>

static NumaTopology numa;
static AffinityDomains affinity;

static int describe_node(NumaNode *out, const struct topology *topology,
                         const struct numa_node *node)
{
    int64_t free_bytes = topology_free_memory(topology, node);
    *out = (NumaNode){.id = node->id,
                      .totalMemory = node->size / 1024,
                      .freeMemory = free_bytes < 0 ? 0 : free_bytes / 1024,
                      .numberOfProcessors = node->domain < 0 ? 0 : node->cpus.count,
                      .processors = (uint32_t *)node->cpus.ids,
                      .numberOfDistances = node->distances ? topology->node_count : 0,
                      .distances = calloc(topology->node_count, sizeof *out->distances)};
    for (size_t i = 0; out->distances && i < out->numberOfDistances; i++)
        out->distances[i] = node->distances[i];
    return out->distances ? 0 : -1;
}

int numa_init(void)
{
    const struct library_host *host = host_acquire(HOST_NUMA);
    if (!host || numa.nodes)
        return host ? 0 : -ENODEV;
    const struct topology *topology = host->topology;
    numa.nodes = calloc(topology->node_count, sizeof *numa.nodes);
    int status = numa.nodes ? 0 : -1;
    for (size_t i = 0; status == 0 && i < topology->node_count; i++)
        status = describe_node(&numa.nodes[numa.numberOfNodes++], topology, &topology->nodes[i]);
    if (status < 0)
        numa_finalize();
    return status < 0 ? -ENOMEM : 0;
}

void numa_finalize(void)
{
    for (size_t i = 0; numa.nodes && i < numa.numberOfNodes; i++)
        free(numa.nodes[i].distances);
    free(numa.nodes);
    numa = (NumaTopology){0};
    host_release(HOST_NUMA);
}

NumaTopology_t get_numaTopology(void)
{
    return numa_init() == 0 ? &numa : NULL;
}

int likwid_getNumberOfNodes(void)
{
    int status = numa_init();
    return status < 0 ? status : (int)numa.numberOfNodes;
}

int affinity_init(void)
{
    const struct library_host *host = host_acquire(HOST_AFFINITY);
    if (!host || affinity.domains)
        return host ? 0 : -ENODEV;
    const struct topology *topology = host->topology;
    affinity = (AffinityDomains){
        .numberOfSocketDomains = topology->socket_count,
        .numberOfNumaDomains = topology->numa_count,
        .numberOfProcessorsPerSocket = topology->cpu_count / topology->socket_count,
        .numberOfCacheDomains = topology->llc_count,
        .numberOfCoresPerCache = topology->core_count / topology->llc_count,
        .numberOfProcessorsPerCache = topology->cpu_count / topology->llc_count,
        .numberOfAffinityDomains = topology->domain_count,
        .domains = calloc(topology->domain_count, sizeof *affinity.domains)};
    for (size_t i = 0; affinity.domains && i < topology->domain_count; i++) {
        struct domain *domain = &topology->domains[i];
        affinity.domains[i] = (AffinityDomain){domain->tag, domain->compact.count,
                                               domain->core_count, domain->compact.ids};
    }
    return affinity.domains ? 0 : -ENOMEM;
}

void affinity_finalize(void)
{
    free(affinity.domains);
    affinity = (AffinityDomains){0};
    host_release(HOST_AFFINITY);
}

AffinityDomains_t get_affinityDomains(void)
{
    return affinity_init() == 0 ? &affinity : NULL;
}

int cpustr_to_cpulist(const char *cpustring, int *cpulist, int length)
{
    if (!cpustring || !cpulist || length < 0)
        return -EINVAL;
    const struct library_host *host = host_acquire(HOST_TOPOLOGY);
    if (!host)
        return -ENODEV;
    struct error err;
    SCOPED(cpulist_clear) struct cpulist cpus = {0};
    unsigned extras = expression_extras(cpustring);
    struct topology *fuller = extras ? topology_load(extras | TOPOLOGY_IN_PROGRAM, &err) : NULL;
    int count = 0;
    if ((extras && !fuller) || expression_resolve(fuller ? fuller : host->topology, cpustring,
                                                  false, &cpus, NULL, &err) < 0)
        count = library_fail(&err);
    for (; count >= 0 && count < length && (size_t)count < cpus.count; count++)
        cpulist[count] = cpus.ids[count];
    topology_free(fuller);
    return count;
}
