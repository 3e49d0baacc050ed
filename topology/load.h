/* Reads a machine through hwloc. */
#ifndef TOPOLOGY_LOAD_H
#define TOPOLOGY_LOAD_H

#include "topology/topology.h"

/* What takes extra time. */
enum topology_extra {
    TOPOLOGY_DEVICES = 1 << 0,         /* GPUs, network cards and the G domains: 10 ms or more */
    TOPOLOGY_CACHE_INCLUSION = 1 << 1, /* runs briefly on every CPU */
    /*
     * For a library in a user's process: calls no setenv(), which costs 3 ms, and counts the list
     * of likwid-pin as available, since an OpenMP runtime narrows the mask before main().
     */
    TOPOLOGY_IN_PROGRAM = 1 << 2,
};

/*
 * This machine, or the one that HWLOC_XMLFILE or HWLOC_SYNTHETIC describes; a bad description is
 * an error. `extras` is 0 or a sum of the above. Here the available CPUs are those in the affinity
 * mask of any of the process's threads, or with LIKWID_IGNORE_CPUSET all that the cgroup allows.
 */
struct topology *topology_load(unsigned extras, struct error *err);

#endif
