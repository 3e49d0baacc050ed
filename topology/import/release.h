/* What came after hwloc 2.0, in the terms of the release at hand. */
#ifndef TOPOLOGY_IMPORT_RELEASE_H
#define TOPOLOGY_IMPORT_RELEASE_H

#include <hwloc.h>

#define RELEASE_HAS_CORE_KINDS (HWLOC_API_VERSION >= 0x20400)

#if HWLOC_API_VERSION >= 0x20100
static inline void release_leave_out(hwloc_topology_t hwloc, const char *component)
{
    hwloc_topology_set_components(hwloc, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, component);
}
#else
#define HWLOC_OBJ_DIE HWLOC_OBJ_PACKAGE
#define HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM

/* All components run, which only takes longer. */
static inline void release_leave_out(hwloc_topology_t hwloc, const char *component)
{
    (void)hwloc, (void)component;
}
#endif

#endif
