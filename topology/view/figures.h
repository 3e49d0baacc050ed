/* What the views derive from a topology, where they need one figure for an irregular machine. */
#ifndef TOPOLOGY_VIEW_FIGURES_H
#define TOPOLOGY_VIEW_FIGURES_H

#include "topology/topology.h"

enum { MEGABYTE = 1 << 20, FIGURE_SIZE = 32 };

/* The largest that occurs. */
size_t figure_cores_per_socket(const struct topology *topology);

/* The CPU's die, counted within its socket. */
int figure_die_in_socket(const struct topology *topology, const struct cpu *cpu);

/* Caches of one level and build form a class, which is shown once. A hybrid CPU has several. */
bool cache_same_class(const struct cache *a, const struct cache *b);
bool cache_leads_class(const struct topology *topology, const struct cache *cache);
size_t cache_class_threads(const struct topology *topology, const struct cache *cache);

/* "32 kB", "1.25 MB", or "-" for 0. Returns `text`. */
const char *figure_cache_size(uint64_t bytes, char text[static FIGURE_SIZE]);

/* Megabytes, without the unit. There is always a decimal point: parsers rely on it. */
const char *figure_megabytes(uint64_t bytes, char text[static FIGURE_SIZE]);

#endif
