/* One request to change the clocks of some CPUs and of their sockets. */
#ifndef TUNING_CHANGE_H
#define TUNING_CHANGE_H

#include "base/strlist.h"
#include "topology/topology.h"

/* In kHz; 0 leaves a limit as it is, or with `reset` makes it the widest. */
struct clock_limits {
    long min, max;
    bool reset;
};

struct clock_change {
    struct clock_limits core, uncore;
    const char *governor; /* NULL leaves it; a reset of the cores chooses the fastest */
    int turbo;            /* -1 leaves it; a reset of the cores turns it off */
};

/* Whether it asks for anything. */
bool change_is_empty(const struct clock_change *change);

/* Adds the numbers of the CPUs' sockets, in order. */
int change_list_sockets(const struct topology *topology, const struct cpulist *cpus,
                        struct cpulist *sockets, struct error *err);

/* Checks values and permissions for all CPUs before it writes anything. */
int change_apply(const struct clock_change *change, const struct topology *topology,
                 const struct cpulist *cpus, struct strlist *notes, struct error *err);

#endif
