/*
 * One open perf_event group of a thread, read in user space where the kernel allows it.
 *
 * The kernel changes the lock in a counter's page whenever it schedules or moves the counter. So
 * what the pages say is copied once, and holds for as long as their locks stay. For that long the
 * thread has been running and counting, and the group's times have advanced with the clock.
 */
#ifndef RUNTIME_CORE_BUNDLE_H
#define RUNTIME_CORE_BUNDLE_H

#include "perfctr/counters/group.h"
#include "runtime/core/hardware.h"
#include "runtime/core/hints.h"
#include "runtime/core/ticks.h"

#include <stdatomic.h>

enum { BUNDLE_RATE_SHIFT = 24, BUNDLE_MOST_KINDS = 8, BUNDLE_NO_COPY = 1 };

typedef const volatile struct perf_event_mmap_page *bundle_page;

struct mapped_counter {
    bundle_page page;
    uint64_t offset;
    uint32_t number, unused_bits;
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
    _Atomic uint64_t blur;                /* the sum of topdown_blur() */
    uint64_t blurred_slots, switches;     /* the totals that it covers */
    uint64_t shortest_pass;               /* in ticks: a shorter one is not worth a reset */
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

/* The same for a whole reading that has only this bundle, whose pages are mapped. */
int bundle_read_alone(struct bundle *bundle, uint64_t *reading);

/* Fills its block by a system call, which also resets top-down shares. For any thread. */
int bundle_ask_kernel(struct bundle *bundle, uint64_t *block);

/* Has the next reading ask the kernel. */
static inline void bundle_reset_topdown(struct bundle *bundle)
{
    atomic_store_explicit(&bundle->known_lock, BUNDLE_NO_COPY, memory_order_relaxed);
}

/* Ask before a counter is read: one that the kernel has taken off the PMU may not be readable. */
ALWAYS_INLINE bool bundle_is_as_copied(const struct bundle *bundle)
{
    return LIKELY(bundle->leader->lock ==
                  atomic_load_explicit(&bundle->known_lock, memory_order_relaxed));
}

/* Fails if the copy of the pages is too old for the arithmetic. */
ALWAYS_INLINE bool bundle_read_times(const struct bundle *bundle, uint64_t *block, uint64_t now)
{
    uint64_t age = now - bundle->known_at;
    if (!LIKELY(age <= UINT32_MAX))
        return false;
    age = age * bundle->rate >> BUNDLE_RATE_SHIFT;
    block[BLOCK_ENABLED] = bundle->known_enabled + age;
    block[BLOCK_RUNNING] = bundle->known_running + age;
    return true;
}

/* After all that precedes it. A volatile load would cost an instruction more. */
ALWAYS_INLINE uint32_t bundle_lock_of(const struct mapped_counter *counter)
{
    atomic_signal_fence(memory_order_seq_cst);
    return ((const struct perf_event_mmap_page *)counter->page)->lock;
}

/* Returns the lock of the counter's page afterwards. */
ALWAYS_INLINE uint32_t bundle_read_counter(const struct mapped_counter *counter, uint64_t *count)
{
    *count = hardware_count(counter->number, counter->unused_bits) + counter->offset;
    return bundle_lock_of(counter);
}

/*
 * The usual case of bundle_read(): the reading has only this bundle, with counters but no top-down.
 * The first counter, which counts instructions, is read last at a start and first at a stop. The
 * others keep their order, so that they all count for equally long.
 */
ALWAYS_INLINE bool bundle_read_quickly(const struct bundle *bundle, uint64_t *reading,
                                       bool is_start)
{
    uint64_t *block = reading + READING_TICKS + 1, *count = block + BLOCK_COUNTS;
    const struct mapped_counter *first = bundle->counters;
    if (!bundle_is_as_copied(bundle))
        return false;
    uint32_t locks = 0;
    if (!is_start)
        bundle_read_counter(first, count);
    if (!bundle_read_times(bundle, block, reading[READING_TICKS] = ticks_read()))
        return false;
    for (const struct mapped_counter *it = first + 1, *end = bundle->end; it != end; it++)
        locks += bundle_read_counter(it, ++count);
    if (is_start)
        bundle_read_counter(first, block + BLOCK_COUNTS);
    return LIKELY(locks + bundle_lock_of(first) == bundle->known_locks);
}

#endif
