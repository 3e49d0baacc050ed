/* A made-up machine for a unit test. */
#ifndef TESTS_SUPPORT_SYNTHETIC_H
#define TESTS_SUPPORT_SYNTHETIC_H

#include "topology/load.h"

#include <stdlib.h>

/* From hwloc's description, such as "pack:2 [numa] l3:1 core:8 pu:2". */
static inline struct topology *synthetic_topology(const char *description, struct error *err)
{
    setenv("HWLOC_SYNTHETIC", description, 1);
    struct topology *topology = topology_load(0, err);
    unsetenv("HWLOC_SYNTHETIC");
    return topology;
}

#endif
