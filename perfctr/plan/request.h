/* What a plan is made for. */
#ifndef PERFCTR_PLAN_REQUEST_H
#define PERFCTR_PLAN_REQUEST_H

#include "perfctr/events/event_set.h"

enum plan_subject {
    PLAN_THREADS, /* each thread reads its own counters */
    PLAN_PROCESS, /* they are read from outside */
    PLAN_CPUS,    /* everything on the CPUs is counted */
};

struct plan_request {
    const struct event_set *const *sets; /* the groups that are counted at the same time */
    size_t set_count;
    uint32_t number;
    enum plan_subject subject;
    const struct result_machine *machine;
    const int *cpus; /* the measured ones: units without any are left out */
    size_t cpu_count;
    bool pools_units; /* places have no CPU, so all units of a kind are counted as one */
    bool has_usage;   /* getrusage() can stand in for what is refused */
    bool has_keeper;  /* powercap can be used: see perfctr/units/keeper.h */
};

#endif
