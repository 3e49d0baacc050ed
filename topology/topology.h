/*
 * A machine as plain data. Nothing is assumed to be regular: sockets, cores and caches may differ
 * in size, and CPU numbers may have gaps. topology/load.h makes one.
 */
#ifndef TOPOLOGY_TOPOLOGY_H
#define TOPOLOGY_TOPOLOGY_H

#include "base/error.h"
#include "topology/cpu_model.h"
#include "topology/cpulist.h"

#include <stdbool.h>
#include <stdint.h>

/* An online hardware thread. All but `id` and `thread` count from 0 across the whole machine. */
struct cpu {
    int id;     /* the kernel's number */
    int thread; /* its position in its core */
    int core;
    int die;        /* domain D; a socket has at least one */
    int socket;     /* domain S */
    int llc;        /* domain C; the socket stands in where no cache is known */
    int numa;       /* domain M, or -1 if it has no NUMA node */
    int kind;       /* index into `kinds`, or -1 where all cores are alike */
    bool available; /* the cpuset and the affinity mask allow it */
};

/* An affinity domain. It holds only available CPUs, and so may be empty. */
struct domain {
    char type;                  /* N, S, D, C, M or G */
    char tag[16];               /* "N", "S0"... */
    struct cpulist compact;     /* core by core, SMT siblings together */
    struct cpulist cores_first; /* every core's first thread, then the second ones... */
    size_t core_count;
};

/* One data or unified cache. Figures that are not known are 0. */
struct cache {
    int level;
    bool unified;
    uint64_t size; /* bytes */
    unsigned line_size;
    int ways;            /* -1 if fully associative */
    int inclusive;       /* 1, 0, or -1 if not known */
    struct cpulist cpus; /* compact, available or not */
};

struct numa_node {
    int id;              /* the kernel's number */
    int domain;          /* its M domain, or -1 if it is only memory: HBM, CXL, a GPU's */
    const char *kind;    /* such as "MCDRAM", or NULL */
    bool allowed;        /* the cpuset allows its memory */
    uint64_t size;       /* bytes */
    uint64_t *distances; /* to each of `nodes`; NULL if not known */
    struct cpulist cpus; /* its own, or those near a memory-only node; compact, available or not */
};

/* The cores of one design on a hybrid CPU. */
struct core_kind {
    const char *name; /* such as "IntelAtom", or NULL */
    int base_mhz;     /* 0 if not known */
    int max_mhz;
};

struct device {
    bool is_gpu; /* otherwise a network card */
    char bus_id[16];
    char *name;          /* vendor and model */
    char *interfaces;    /* the system's names for it, such as "ib0 mlx5_0" */
    struct cpulist cpus; /* the nearest; compact, available or not */
};

struct topology {
    bool is_this_system;  /* false for a description, to which nothing can be bound */
    bool restricted;      /* a cpuset or an affinity mask keeps some CPUs from us */
    const char *cpu_name; /* "unknown" if it is */
    const char *stepping; /* or revision; NULL if not known */
    int base_mhz;         /* of the most powerful cores; 0 if not known */
    struct cpu_identity identity;

    struct cpu *cpus; /* in compact order */
    size_t cpu_count;
    size_t available_count;
    size_t core_count;
    size_t die_count;
    size_t socket_count;
    size_t llc_count;
    size_t numa_count;      /* M domains */
    struct cpulist offline; /* or left out of a description */

    struct domain *domains; /* N, then each S, D, C, M and G */
    size_t domain_count;
    struct cache *caches; /* by level, then in compact order */
    size_t cache_count;
    struct numa_node *nodes;
    size_t node_count;
    struct core_kind *kinds; /* the least powerful first; none unless there are several */
    size_t kind_count;
    struct device *devices; /* GPUs first, so that device i has domain G<i> */
    size_t device_count;

    int *positions;               /* for topology_cpu() */
    size_t id_limit;              /* the highest online CPU number, plus one */
    struct hwloc_topology *hwloc; /* owns the constant strings */
};

/* NULL if no online CPU has that number. */
const struct cpu *topology_cpu(const struct topology *topology, int id);

/* The domain with a tag such as "S1", or NULL. */
const struct domain *topology_domain(const struct topology *topology, const char *tag);

/* The first of the `*count` consecutive domains of a type, such as 'S'. Empty ones count. */
const struct domain *topology_domains(const struct topology *topology, char type, size_t *count);

/* The cache of that level, from 1, that serves the CPU; NULL if there is none. */
const struct cache *topology_cache(const struct topology *topology, int cpu, int level);

/* These are 0 if not known. */
uint64_t cache_ways(const struct cache *cache);
uint64_t cache_sets(const struct cache *cache);

/* The most that any core has. */
size_t topology_threads_per_core(const struct topology *topology);

/* The CPU's own NUMA node, or NULL. */
const struct numa_node *topology_node(const struct topology *topology, int cpu);

/* For the makers of a topology: derives `thread`, the counts and the domains from `cpus`. */
int topology_complete(struct topology *topology, struct error *err);

/* Takes NULL, and a half-built one. */
void topology_free(struct topology *topology);

#endif
