/* The steps, in this order, that fill a topology from its loaded `hwloc`. Private to topology/. */
#ifndef TOPOLOGY_IMPORT_IMPORT_H
#define TOPOLOGY_IMPORT_IMPORT_H

#include "topology/topology.h"

#include <hwloc.h>

/* What the caller and the environment ask for. */
struct topology_settings {
    unsigned extras;
    const char *synthetic, *xml_file; /* this system if both are NULL */
    const char *pin_list;             /* CPUs that count as available, or NULL */
    bool ignores_cpuset, has_plugin_path;
};

/* The processor's name and identity, the core kinds, and `cpus` but for their NUMA nodes. */
int import_cpus(struct topology *topology, const struct topology_settings *settings,
                struct error *err);
int import_caches(struct topology *topology, struct error *err);
int import_nodes(struct topology *topology, struct error *err);
int import_devices(struct topology *topology, struct error *err);

/* Adds the CPUs at or below an object, or near a memory or I/O object, in compact order. */
int import_cpus_of(hwloc_obj_t object, struct cpulist *cpus, struct error *err);

#endif
