/* The drawings divide a machine into runs of neighbouring CPUs that have something in common. */
#ifndef TOPOLOGY_VIEW_CPU_RUN_H
#define TOPOLOGY_VIEW_CPU_RUN_H

#include "topology/topology.h"

/* Consecutive elements of a topology's `cpus`. */
struct cpu_run {
    const struct cpu *first, *end;
};

enum run_kind { RUN_SOCKET, RUN_NUMA, RUN_LLC, RUN_CORE };

/*
 * Each moves `part`, which starts zeroed, to the next run of `whole` whose CPUs share such a
 * thing, and returns false after the last. `*cache` is NULL for CPUs without one of that level.
 */
bool run_next(struct cpu_run whole, enum run_kind kind, struct cpu_run *part);
bool run_next_cache(const struct topology *topology, struct cpu_run whole, int level,
                    struct cpu_run *part, const struct cache **cache);

struct cpu_run run_machine(const struct topology *topology);
int run_cores(struct cpu_run run);

/* The highest level of any cache, or 0. */
int run_cache_levels(const struct topology *topology);

#endif
