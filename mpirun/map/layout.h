/* A pattern on one machine: the CPUs of its first rank, its second... */
#ifndef MPIRUN_MAP_LAYOUT_H
#define MPIRUN_MAP_LAYOUT_H

#include "mpirun/map/pattern.h"
#include "topology/topology.h"

struct layout {
    struct cpulist *ranks; /* disjoint, unless the pattern oversubscribes */
    size_t count;
    size_t wanted;         /* how many ranks the pattern puts here; at least `count` */
    struct error shortage; /* why there is no room for one more than `count` */
    bool wraps;            /* further ranks start again at the first list */
};

/* This machine, with what the pattern needs to know of it. */
struct topology *layout_load_topology(const struct pattern *pattern, struct error *err);

/* A machine that is too small is no failure: see `shortage`. Clear the layout in either case. */
int layout_make(struct layout *layout, const struct pattern *pattern,
                const struct topology *topology, struct strlist *notes, struct error *err);

/* The CPUs of a host's rank, counted from 0; NULL if there is no room for it. */
const struct cpulist *layout_cpus(const struct layout *layout, size_t local_rank);

void layout_clear(struct layout *layout);

#endif
