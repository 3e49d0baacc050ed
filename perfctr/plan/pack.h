/*
 * Packs counters into perf_event groups that really run. The kernel is asked, since only it knows
 * each PMU's constraints and what else holds a counter.
 *
 * If a PMU cannot count all at once, side figures give way. If that is not enough, bundles take
 * turns. Tied counters are then in one bundle, and a general event that several bundles are related
 * to is pinned beside them.
 */
#ifndef PERFCTR_PLAN_PACK_H
#define PERFCTR_PLAN_PACK_H

#include "perfctr/counters/group.h"
#include "perfctr/plan/needs.h"

struct packed_bundle {
    size_t counters[COUNTER_GROUP_MAX]; /* in the order in which to open them */
    size_t count;
    bool pinned;
};

/* Starts zeroed. */
struct packing {
    struct packed_bundle *bundles; /* to be freed, also after a failure */
    size_t count;
    bool is_crowded; /* as in struct counter_plan */
};

/* Also tells each of the needed counters where it went. */
int pack_counters(struct packing *packing, struct needs *needs, struct error *err);

/*
 * If a thread has one bundle of software events and one other, appends the first to the second, so
 * that one read() gets all. The first is left empty.
 */
void pack_join_software(struct packing *packing, struct needs *needs);

#endif
