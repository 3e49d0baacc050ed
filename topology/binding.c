#include "topology/binding.h"

#include <errno.h>
#include <hwloc.h>

int binding_check(const struct topology *topology, struct error *err)
{
    if (topology->is_this_system)
        return 0;
    return error_set(err, "cannot pin to a machine that is only described; unset HWLOC_XMLFILE and "
                          "HWLOC_SYNTHETIC to run on this one");
}

int bind_thread(const struct topology *topology, const struct cpulist *cpus, struct error *err)
{
    char text[CPULIST_BRIEF_SIZE];
    if (binding_check(topology, err) < 0)
        return -1;
    hwloc_cpuset_t set = hwloc_bitmap_alloc();
    int status = set ? 0 : -1;
    for (size_t i = 0; status == 0 && i < cpus->count; i++)
        status = hwloc_bitmap_set(set, cpus->ids[i]);
    if (status < 0 || hwloc_set_cpubind(topology->hwloc, set, HWLOC_CPUBIND_THREAD) < 0) {
        int cause = errno;
        status = error_system(err, cause, "cannot run on CPU %s", cpulist_brief(cpus, text));
    }
    hwloc_bitmap_free(set);
    return status;
}

int bind_thread_to_cpu(const struct topology *topology, int cpu, struct error *err)
{
    return bind_thread(topology, &(struct cpulist){&cpu, 1}, err);
}

static int find_nodes(const struct topology *topology, const struct cpulist *cpus,
                      hwloc_nodeset_t nodes, struct error *err)
{
    char text[CPULIST_BRIEF_SIZE];
    for (size_t i = 0; i < cpus->count; i++) {
        const struct numa_node *node = topology_node(topology, cpus->ids[i]);
        if (node && node->allowed && hwloc_bitmap_set(nodes, node->id) < 0)
            return error_no_memory(err);
    }
    if (hwloc_bitmap_iszero(nodes))
        return error_set(err, "CPU %s: no NUMA node whose memory this job may use",
                         cpulist_brief(cpus, text));
    return 0;
}

/* Without an area, it sets the calling thread's policy. */
static int bind_to_nodes(const struct topology *topology, hwloc_const_nodeset_t nodes,
                         hwloc_membind_policy_t policy, void *area, size_t size, struct error *err)
{
    /* Unless it is strict, hwloc only states a preference. */
    const int flags = HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_STRICT;
    if ((area
             ? hwloc_set_area_membind(topology->hwloc, area, size, nodes, policy, flags)
             : hwloc_set_membind(topology->hwloc, nodes, policy, flags | HWLOC_MEMBIND_THREAD)) < 0)
        return error_system(err, errno, "cannot place memory on NUMA nodes");
    return 0;
}

static int bind_memory(const struct topology *topology, const struct cpulist *cpus,
                       hwloc_membind_policy_t policy, void *area, size_t size, struct error *err)
{
    if (binding_check(topology, err) < 0)
        return -1;
    if (topology->node_count == 1)
        return 0;
    hwloc_nodeset_t nodes = hwloc_bitmap_alloc();
    int status = nodes ? find_nodes(topology, cpus, nodes, err) : error_no_memory(err);
    if (status == 0)
        status = bind_to_nodes(topology, nodes, policy, area, size, err);
    hwloc_bitmap_free(nodes);
    return status;
}

int bind_memory_policy(const struct topology *topology, const struct cpulist *cpus,
                       enum memory_policy policy, struct error *err)
{
    if (policy == MEMORY_DEFAULT)
        return 0;
    return bind_memory(topology, cpus,
                       policy == MEMORY_BIND ? HWLOC_MEMBIND_BIND : HWLOC_MEMBIND_INTERLEAVE, NULL,
                       0, err);
}

int bind_memory_area(const struct topology *topology, const struct cpulist *cpus, void *area,
                     size_t size, struct error *err)
{
    return bind_memory(topology, cpus, HWLOC_MEMBIND_BIND, area, size, err);
}

int bind_memory_to_node(const struct topology *topology, int node, void *area, size_t size,
                        struct error *err)
{
    size_t at = 0;
    while (at < topology->node_count && topology->nodes[at].id != node)
        at++;
    if (binding_check(topology, err) < 0)
        return -1;
    if (at == topology->node_count || !topology->nodes[at].allowed)
        return error_set(err, "there is no NUMA node %d whose memory this job may use", node);
    if (topology->node_count == 1 || !area)
        return 0;
    hwloc_nodeset_t nodes = hwloc_bitmap_alloc();
    int status = nodes && hwloc_bitmap_set(nodes, node) == 0
                     ? bind_to_nodes(topology, nodes, HWLOC_MEMBIND_BIND, area, size, err)
                     : error_no_memory(err);
    hwloc_bitmap_free(nodes);
    return status;
}
