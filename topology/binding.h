/* Binds threads and memory. All of it is refused for a topology that is only a description. */
#ifndef TOPOLOGY_BINDING_H
#define TOPOLOGY_BINDING_H

#include "topology/topology.h"

enum memory_policy { MEMORY_DEFAULT, MEMORY_BIND, MEMORY_INTERLEAVE };

/* Fails, saying why, unless the topology is this system. */
int binding_check(const struct topology *topology, struct error *err);

/* Confines the calling thread to these CPUs, or to that one. Any thread may call them. */
int bind_thread(const struct topology *topology, const struct cpulist *cpus, struct error *err);
int bind_thread_to_cpu(const struct topology *topology, int cpu, struct error *err);

/* The policy of the calling thread and of what it starts, over the NUMA nodes of these CPUs. */
int bind_memory_policy(const struct topology *topology, const struct cpulist *cpus,
                       enum memory_policy policy, struct error *err);

/*
 * Puts the untouched, page-aligned area on the NUMA nodes of these CPUs, such as a domain's.
 * On a machine with one node there is nothing to do.
 */
int bind_memory_area(const struct topology *topology, const struct cpulist *cpus, void *area,
                     size_t size, struct error *err);

/* Likewise on the node with that number of the kernel's, which may be only memory. */
int bind_memory_to_node(const struct topology *topology, int node, void *area, size_t size,
                        struct error *err);

#endif
