/* A plan, opened by one thread. */
#ifndef RUNTIME_CORE_METER_H
#define RUNTIME_CORE_METER_H

#include "perfctr/plan/place.h"
#include "perfctr/units/unit.h"
#include "runtime/core/arena.h"
#include "runtime/core/bundle.h"
#include "runtime/core/timebase.h"

enum meter_way {
    METER_IN_FULL,
    METER_BY_TICKS,
    METER_BY_BUNDLE, /* bundle_read_alone() will do */
    METER_BY_PAGES,  /* and so will bundle_read_quickly() */
};

struct meter {
    enum meter_way way;
    struct bundle *bundles; /* those that could be opened */
    struct bundle *topdown; /* one of them, or NULL */
    uint32_t bundle_count;
    uint32_t own_width;
    uint32_t usage_word; /* where getrusage()'s figures are, or 0 */
    bool has_gauges;
    struct plan_place place;
    struct unit_reader readers[PLACE_MOST_UNITS]; /* for its units; without one if that failed */
    struct count_source *sources;
    uint32_t source_count;
};

/*
 * Opens and starts what the plan, which is NULL for time alone, asks of the calling thread. That is
 * pinned to `cpu` unless that is PLAN_NONE, and has the units of `home`. A counter that fails is
 * noted in its sources. False if memory is short. It needs the lock.
 */
bool meter_open(struct meter *meter, const struct counter_plan *plan, int cpu, int home,
                struct arena *arena);

void meter_enable(const struct meter *meter, bool enable);
void meter_close(struct meter *meter, bool forked);

int meter_read_in_full(const struct meter *meter, uint64_t *reading);

/* Reads the thread's own words. Returns 0 or an errno value. */
static inline int meter_read(const struct meter *meter, uint64_t *reading)
{
    return meter->way >= METER_BY_BUNDLE ? bundle_read_alone(meter->bundles, reading)
                                         : meter_read_in_full(meter, reading);
}

/* The same from another thread, without the words of getrusage(). */
void meter_ask_kernel(const struct meter *meter, uint64_t *reading);

/* Reads its units afresh, to learn what that costs. */
void meter_try_units(struct meter *meter);

void meter_read_usage(uint64_t *words);

#endif
