/* How ranks are laid on any one host: -nperdomain, -pin, -t and -dist. */
#ifndef MPIRUN_MAP_PATTERN_H
#define MPIRUN_MAP_PATTERN_H

#include "base/strlist.h"

/* The options as they were typed; NULL for one that was not given. */
struct pattern_options {
    const char *per_domain, *pin, *threads, *distance;
    bool oversubscribe;
};

struct pattern {
    struct strlist pins; /* a CPU expression for each rank; it replaces the next five */
    char domain_type;    /* N, S, D, C or M */
    long per_domain;     /* 0: as many as the host is given */
    long threads;
    long stride;       /* from one rank's first CPU to the next one's; at least `threads` */
    bool close;        /* compact order, not cores first */
    long thread_limit; /* a rank uses no more of its CPUs than this; 0: all */
    bool oversubscribe;
};

/* `omp_threads` is the ranks' OMP_NUM_THREADS, or NULL. Clear the pattern even after a failure. */
int pattern_parse(struct pattern *pattern, const struct pattern_options *options,
                  const char *omp_threads, struct strlist *notes, struct error *err);

/* Whether it says how many ranks a host gets. Otherwise they are spread evenly. */
static inline bool pattern_fills_hosts(const struct pattern *pattern)
{
    return pattern->per_domain || pattern->pins.count;
}

void pattern_clear(struct pattern *pattern);

#endif
