/*
 * One open perf_event group of a thread, read in user space where the kernel allows it.
 *
 * The kernel changes the lock in a counter's page whenever it schedules or moves the counter. So
 * what the pages say is copied once, and holds for as long as their locks stay. For that long the
 * thread has been running and counting, and the group's times have advanced with the clock.
 */
#ifndef MARKERAPI_RUNTIME_BUNDLE_H
#define MARKERAPI_RUNTIME_BUNDLE_H

#include "markerapi/runtime/hardware.h"
#include "markerapi/runtime/hints.h"
#include "markerapi/runtime/ticks.h"
#include "perfctr/counters/group.h"

#include <stdatomic.h>

enum { BUNDLE_RATE_SHIFT = 24, BUNDLE_MOST_KINDS = 8, BUNDLE_NO_COPY = 1 };

typedef const volatile struct perf_event_mmap_page *bundle_page;

struct mapped_counter {
    bundle_page page;
    uint64_t offset;
    uint32_t number, width;
};

struct bundle {
    bundle_page leader; /* NULL if only the kernel can read the group */
    /* The leader's lock when the pages were copied; BUNDLE_NO_COPY without one. The sum of all. */
    atomic_uint known_lock;
    uint32_t known_locks;
    uint64_t known_at, known_enabled, known_running; /* ticks, and the times then */
    uint64_t rate;                                   /* nanoseconds a tick, shifted */
    const struct mapped_counter *end;                /* of the `counters` that are read */

    uint32_t word;    /* where its block starts in a reading */
    uint32_t leading; /* 0; or the slots and their kinds, which come before `counters` */
    struct mapped_counter counters[COUNTER_GROUP_MAX];

    uint64_t history; /* the slots that the top-down shares stood for at the last reading */
    uint64_t base[1 + BUNDLE_MOST_KINDS]; /* the counts when the shares were reset */
    uint32_t slots_number;
    uint8_t kinds[BUNDLE_MOST_KINDS];

    struct counter_group group;
};

/* Opens and starts it on the calling thread. These return 0 or an errno value. */
int bundle_open(struct bundle *bundle, const struct event_encoding *counters, size_t count,
                bool pinned);

/* A forked child does not have the pages. */
void bundle_close(struct bundle *bundle, bool forked);

/* Fills its block. Only for the thread that opened it. */
int bundle_read(struct bundle *bundle, uint64_t *block);

/* The same by a system call, which also resets top-down shares. Any thread may call it. */
int bundle_ask_kernel(struct bundle *bundle, uint64_t *block);

/* Has the next reading ask the kernel. */
static inline void bundle_reset_topdown(struct bundle *bundle)
{
    atomic_store_explicit(&bundle->known_lock, BUNDLE_NO_COPY, memory_order_relaxed);
}

/* Whether the copy of the pages holds at `now`, so far as the leader tells. Fills in the times. */
ALWAYS_INLINE bool bundle_read_times(const struct bundle *bundle, uint64_t *block, uint64_t now)
{
    uint64_t age = now - bundle->known_at;
    if (!LIKELY(bundle->leader->lock ==
                    atomic_load_explicit(&bundle->known_lock, memory_order_relaxed) &&
                age <= UINT32_MAX))
        return false;
    age = age * bundle->rate >> BUNDLE_RATE_SHIFT;
    block[BLOCK_ENABLED] = bundle->known_enabled + age;
    block[BLOCK_RUNNING] = bundle->known_running + age;
    return true;
}

/* Follows bundle_read_times(). Fails if the kernel has changed a page. */
ALWAYS_INLINE bool bundle_read_counters(const struct bundle *bundle, uint64_t *counts)
{
    uint32_t locks = bundle->known_locks;
    for (const struct mapped_counter *it = bundle->counters, *end = bundle->end; it != end; it++) {
        *counts++ = hardware_count(it->number, it->width) + it->offset;
        locks -= it->page->lock;
    }
    return LIKELY(locks == 0);
}

/* The usual case of bundle_read(): the reading has only this bundle, and no top-down. */
ALWAYS_INLINE bool bundle_read_quickly(const struct bundle *bundle, uint64_t *reading)
{
    uint64_t *block = reading + READING_TICKS + 1;
    return bundle_read_times(bundle, block, reading[READING_TICKS] = ticks_read()) &&
           bundle_read_counters(bundle, block + BLOCK_COUNTS);
}

#endif
