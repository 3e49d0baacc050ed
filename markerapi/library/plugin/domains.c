/* NUMA nodes, affinity domains and CPU expressions. */
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/host.h"
#include "topology/expression.h"
#include "topology/load.h"
#include "topology/readings.h"

#include <stdlib.h>

/*
 * A tag is a C string in LIKWID 5.5, but a bstring in 5.2 and in LIKWID.jl. This is both: the text
 * lies where a bstring has its capacity, which readers do not look at. From four characters on it
 * covers the length as well, and then only `data` is right.
 */
union tag {
    char text[2 * sizeof(int)];
    struct {
        int capacity, length;
        const char *data;
    } bstring;
};

static NumaTopology numa;
static AffinityDomains affinity;
static union tag *tags;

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
    tags = calloc(topology->domain_count, sizeof *tags);
    if (!affinity.domains || !tags) {
        affinity_finalize();
        return -ENOMEM;
    }
    for (size_t i = 0; i < topology->domain_count; i++) {
        struct domain *domain = &topology->domains[i];
        tags[i].bstring.length = (int)strlen(domain->tag);
        tags[i].bstring.data = domain->tag;
        memcpy(tags[i].text, domain->tag, strnlen(domain->tag, sizeof tags[i].text - 1) + 1);
        affinity.domains[i] = (AffinityDomain){tags[i].text, domain->compact.count,
                                               domain->core_count, domain->compact.ids};
    }
    return 0;
}

void affinity_finalize(void)
{
    free(affinity.domains);
    free(tags);
    tags = NULL;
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

static int list_domains(char type, const char *text, int *numbers, int length)
{
    if (!text || !numbers || length < 0)
        return -EINVAL;
    const struct library_host *host = host_acquire(HOST_AFFINITY);
    if (!host)
        return -ENODEV;
    struct error err;
    SCOPED(cpulist_clear) struct cpulist wanted = {0};
    if (cpulist_parse(&wanted, text, &err) < 0)
        return library_fail(&err);
    size_t domain_count;
    int count = 0;
    topology_domains(host->topology, type, &domain_count);
    for (size_t i = 0; i < wanted.count && count < length; i++)
        if ((size_t)wanted.ids[i] < domain_count)
            numbers[count++] = wanted.ids[i];
        else
            library_say("there is no domain %c%d", type, wanted.ids[i]);
    return count;
}

int nodestr_to_nodelist(const char *nodestr, int *nodes, int length)
{
    return list_domains('M', nodestr, nodes, length);
}

int sockstr_to_socklist(const char *sockstr, int *sockets, int length)
{
    return list_domains('S', sockstr, sockets, length);
}
