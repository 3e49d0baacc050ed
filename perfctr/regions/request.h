/* What a launcher wants measured in the regions of a program. */
#ifndef PERFCTR_REGIONS_REQUEST_H
#define PERFCTR_REGIONS_REQUEST_H

#include "perfctr/events/event_set.h"
#include "result/result.h"

struct regions_request {
    /* Its command, machines and notes go into the records, so that they can be read alone. */
    struct result *result;
    int32_t machine; /* in `result`; its CPUs tell which of them share a unit */
    struct run_id run;
    int rank, repeat;
    const char *host;

    struct event_set *const *sets;   /* the -g groups, in order; they are defined in `result` */
    const struct strlist *arguments; /* the -g arguments as typed, for LIKWID_EVENTS */
    size_t set_count;

    const int *cpus; /* the measured CPUs, in list order */
    size_t cpu_count;
    bool pinned; /* -C: threads are placed on `cpus` in that order */
    /* Launchers of a host with the same job share their units. With 0, the program opens them. */
    uint64_t job;
    bool strict; /* fail unless everything can be counted as asked */

    bool functions;            /* --functions: instrumented functions are measured too */
    const char *record_folder; /* --record-dir, created if missing; NULL for a node-local one */
};

#endif
