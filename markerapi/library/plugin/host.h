/* The machine, loaded once for all parts of the interface that are initialised. */
#ifndef MARKERAPI_LIBRARY_PLUGIN_HOST_H
#define MARKERAPI_LIBRARY_PLUGIN_HOST_H

#include "perfctr/events/event_set.h"
#include "topology/topology.h"

enum host_user {
    HOST_CONFIGURATION = 1 << 0,
    HOST_TOPOLOGY = 1 << 1,
    HOST_NUMA = 1 << 2,
    HOST_AFFINITY = 1 << 3,
    HOST_PERFMON = 1 << 4,
    HOST_POWER = 1 << 5,
    HOST_CLOCKS = 1 << 6,
    HOST_FEATURES = 1 << 7,
    HOST_ONE_CALL = 1 << 8,
};

struct library_host {
    struct topology *topology;
    struct result *result; /* holds the machine, one rank, and the groups that were added */
    const struct result_machine *machine;
    struct event_target target;
};

/* It lasts until each of its users has released it. NULL after a failure, which has been said. */
const struct library_host *host_acquire(enum host_user user);
void host_release(enum host_user user);

#endif
