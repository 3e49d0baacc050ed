/* What a plan means for one place: a thread, or a CPU's column. Nothing here allocates memory. */
#ifndef PERFCTR_PLAN_PLACE_H
#define PERFCTR_PLAN_PLACE_H

#include "perfctr/plan/plan.h"

/* A core, a cache and a socket. */
enum { PLACE_MOST_UNITS = EVENT_SOCKET };

struct plan_place {
    int cpu; /* PLAN_NONE if it may run on any */
    struct place_unit {
        uint32_t number; /* in the plan */
        uint32_t word;   /* where its words start in the place's readings */
    } units[PLACE_MOST_UNITS];
    uint32_t unit_count;
    uint32_t width; /* of its readings */
};

/* The place has the units of the CPU `home`. */
struct plan_place plan_place(const struct counter_plan *plan, int cpu, int home);

/* Whether the place uses this one of a thread's bundles: each kind of core has its own. */
bool place_has_bundle(const struct counter_plan *plan, const struct plan_place *place,
                      size_t bundle);

/* Fills in its sources, by event, and returns how many. With NULL it only counts them. */
size_t place_sources(const struct counter_plan *plan, const struct plan_place *place,
                     struct count_source *sources);

/* Gives the errno value to the sources whose counts lie in these words. */
void place_fail_sources(struct count_source *sources, size_t count, uint32_t word, uint32_t width,
                        int error);

#endif
