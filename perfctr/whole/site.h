/* Where a set of counters counts. */
#ifndef PERFCTR_WHOLE_SITE_H
#define PERFCTR_WHOLE_SITE_H

#include "launch/child.h"
#include "result/result.h"

#include <sys/types.h>

enum { COUNTER_EVERYTHING = -1 };

/* A set keeps these pointers. */
struct counter_site {
    const struct result_machine *machine;
    const int *cpus; /* one column each; no CPU twice */
    size_t cpu_count;
    /* A process, with its present and future threads and children; or COUNTER_EVERYTHING. */
    pid_t pid;
    bool on_exec;    /* it has yet to exec, and its counters first start then */
    bool whole_life; /* the set runs until the process ends, so getrusage() can stand in */
    const struct child *watched; /* if set, /proc stands in for each interval of its life */
    unsigned long flags;         /* for perf_event_open() */
    /* Column 0 holds everything: the process is counted wherever it runs, with few descriptors. */
    bool pooled;
    bool in_tool; /* the calling thread is not measured, and may change its CPU */
    /* Sets of a host with the same job and number share their units, unless the job is 0. */
    uint64_t job;
    uint32_t number;
    uint32_t rank; /* of those sets, the lowest rank's has a unit's counts in its intervals */
};

static inline size_t site_column_count(const struct counter_site *site)
{
    return site->pooled ? 1 : site->cpu_count;
}

#endif
