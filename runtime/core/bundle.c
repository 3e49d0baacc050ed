#include "runtime/core/bundle.h"

#include "runtime/core/timebase.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* A reset takes a system call. That would change the shares of a pass that is shorter than it. */
static const double SHORTEST_FOR_RESET = 1e-6;

static size_t mapped_count(const struct bundle *bundle)
{
    return (size_t)(bundle->end - bundle->counters);
}

static void unmap_pages(struct bundle *bundle)
{
    for (size_t i = 0; i < mapped_count(bundle); i++)
        if (bundle->counters[i].page != bundle->leader)
            munmap((void *)bundle->counters[i].page, (size_t)getpagesize());
    if (bundle->leader)
        munmap((void *)bundle->leader, (size_t)getpagesize());
    bundle->leader = NULL;
    bundle->end = bundle->counters;
}

static bundle_page map_page(const struct bundle *bundle, size_t position)
{
    bundle_page page =
        mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, bundle->group.fds[position], 0);
    return page == MAP_FAILED ? NULL : page;
}

/* On another kind of core the counter may not exist, and reading it would kill the program. */
static bool stays_on_its_cores(const struct event_encoding *pmu)
{
    cpu_mask allowed, served;
    memcpy(served, pmu->cpus, sizeof served);
    if (sched_getaffinity(0, sizeof allowed, allowed) < 0)
        return false;
    CPU_AND_S(sizeof served, served, served, allowed);
    return CPU_EQUAL_S(sizeof served, served, allowed);
}

static void find_topdown(struct bundle *bundle, const struct event_encoding *counters, size_t count)
{
    uint32_t kinds = 0;
    for (; 1 + kinds < count && kinds < BUNDLE_MOST_KINDS &&
           counters[1 + kinds].flags & ENCODING_TOPDOWN;
         kinds++)
        bundle->kinds[kinds] = counters[1 + kinds].topdown_kind;
    bundle->leading = kinds >= TOPDOWN_KINDS ? 1 + kinds : 0;
    if (kinds)
        bundle->shortest_pass = (uint64_t)(SHORTEST_FOR_RESET / timebase_seconds_per_tick());
}

/* CPU time alone needs no counter read: it is the time enabled. */
static void map_pages(struct bundle *bundle, const struct event_encoding *counters, size_t count)
{
    bool clock_alone = count == 1 && encoding_is_task_clock(counters);
    for (size_t i = 0; i < count && !clock_alone; i++)
        if (counters[i].type == PERF_TYPE_SOFTWARE)
            return;
    if (!timebase_uses_counter || !stays_on_its_cores(counters) ||
        !(bundle->leader = map_page(bundle, 0)))
        return;
    bool readable = clock_alone || bundle->leader->cap_user_rdpmc;
    for (size_t i = bundle->leading; i < count && readable && !clock_alone; i++) {
        bundle_page page = i == 0 ? bundle->leader : map_page(bundle, i);
        if (page)
            bundle->counters[bundle->end++ - bundle->counters].page = page;
        readable = page && page->cap_user_rdpmc;
    }
    if (!readable)
        unmap_pages(bundle);
}

/* Whether the group runs, but its counters cannot be read, as on arm64 without perf_user_access. */
static bool hides_counters(struct bundle *bundle)
{
    uint64_t block[COUNTER_BLOCK_MAX];
    bundle_page leader = bundle->leader;
    return (mapped_count(bundle) || bundle->leading) &&
           !hardware_can_read(leader->index - 1, leader->pmc_width) &&
           bundle_ask_kernel(bundle, block) == 0 && block[BLOCK_RUNNING] == block[BLOCK_ENABLED];
}

int bundle_open(struct bundle *bundle, const struct event_encoding *counters, size_t count,
                bool pinned)
{
    struct counter_target target = {.pid = 0, .cpu = -1, .user_reads = true, .pinned = pinned};
    *bundle = (struct bundle){.known_lock = BUNDLE_NO_COPY, .end = bundle->counters};
    find_topdown(bundle, counters, count);
    int failure = counter_group_open(&bundle->group, counters, count, &target);
    if (!failure && !(failure = counter_group_step_aside(&bundle->group))) {
        map_pages(bundle, counters, count);
        failure = counter_group_enable(&bundle->group, true);
    }
    if (failure)
        bundle_close(bundle, false);
    if (bundle->leader && hides_counters(bundle))
        unmap_pages(bundle);
    return failure;
}

void bundle_close(struct bundle *bundle, bool forked)
{
    if (!forked)
        unmap_pages(bundle);
    counter_group_close(&bundle->group);
}

int bundle_ask_kernel(struct bundle *bundle, uint64_t *block)
{
    if (bundle->leading)
        bundle->known_lock = BUNDLE_NO_COPY;
    int failure = counter_group_read(&bundle->group, block);
    block[BLOCK_EXTRA] = bundle->blur;
    if (bundle->leading)
        bundle->known_lock = BUNDLE_NO_COPY;
    return failure;
}

static uint64_t context_switches(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
}

/* As bundle_ask_kernel(), for the bundle's own thread. */
static int ask_kernel(struct bundle *bundle, uint64_t *block)
{
    uint64_t switches = bundle->leading ? context_switches() : 0;
    int failure = bundle_ask_kernel(bundle, block);
    if (failure || !bundle->leading)
        return failure;
    uint64_t slots = block[BLOCK_COUNTS] - bundle->blurred_slots;
    if (bundle->blurred_slots)
        bundle->blur += topdown_blur(switches - bundle->switches, 0, slots);
    bundle->switches = switches;
    bundle->blurred_slots = block[BLOCK_COUNTS];
    block[BLOCK_EXTRA] = bundle->blur;
    return 0;
}

/* Fails if a counter is not on the PMU now. */
static bool copy_counters(struct bundle *bundle)
{
    bundle->known_locks = 0;
    for (struct mapped_counter *it = bundle->counters; it != bundle->end; it++) {
        bundle->known_locks += it->page->lock;
        it->number = it->page->index - 1;
        unsigned width = it->page->pmc_width;
        it->unused_bits = 64 - width;
        it->offset = (uint64_t)it->page->offset;
        if (!hardware_can_read(it->number, width))
            return false;
    }
    bundle->slots_number = bundle->leader->index - 1;
    return !bundle->leading || hardware_can_read(bundle->slots_number, bundle->leader->pmc_width);
}

/* Brings the page's times forward to now: see linux/perf_event.h. */
static void copy_times(struct bundle *bundle)
{
    bundle_page page = bundle->leader;
    uint64_t ticks = bundle->known_at = ticks_read();
    if (page->cap_user_time_short) {
        uint64_t base = page->time_cycles;
        ticks = base + ((ticks - base) & page->time_mask);
    }
    uint64_t rate = page->time_mult;
    unsigned shift = page->time_shift;
    uint64_t high = ticks >> shift, low = ticks - (high << shift);
    uint64_t age = page->time_offset + high * rate + (low * rate >> shift);
    bundle->known_enabled = page->time_enabled + age;
    bundle->known_running = page->time_running + age;
    bundle->rate = (rate << BUNDLE_RATE_SHIFT) >> shift;
}

/* A kind's count is its share, in 255ths, of the slots since the kernel last reset both. */
ALWAYS_INLINE void read_topdown(struct bundle *bundle, uint64_t *counts)
{
    uint64_t slots = hardware_register(bundle->slots_number);
    union {
        uint64_t whole;
        uint8_t bytes[BUNDLE_MOST_KINDS];
    } shares = {hardware_register((uint32_t)HARDWARE_TOPDOWN_SHARES)};
    uint64_t step = slots * 257; /* 257 / 2^16 is 1 / 255, to 15 parts in a million */
    bundle->history = slots;
    counts[BLOCK_EXTRA - BLOCK_COUNTS] = atomic_load_explicit(&bundle->blur, memory_order_relaxed);
    counts[0] = bundle->base[0] + slots;
#pragma GCC unroll 4
    for (size_t i = 1; i <= TOPDOWN_KINDS; i++)
        counts[i] = bundle->base[i] + (step * (shares.whole >> 8 * (i - 1) & UINT8_MAX) >> 16);
    for (size_t i = bundle->leading - 1; i > TOPDOWN_KINDS; i--)
        counts[i] = bundle->base[i] + (step * shares.bytes[bundle->kinds[i - 1]] >> 16);
}

ALWAYS_INLINE bool read_pages(struct bundle *bundle, uint64_t *block, uint64_t now)
{
    if (!bundle_is_as_copied(bundle) || !bundle_read_times(bundle, block, now))
        return false;
    uint32_t locks = 0;
    uint64_t *count = block + BLOCK_COUNTS + bundle->leading;
    for (const struct mapped_counter *it = bundle->counters, *end = bundle->end; it != end; it++)
        locks += bundle_read_counter(it, count++);
    if (bundle->leading)
        read_topdown(bundle, block + BLOCK_COUNTS);
    return locks == bundle->known_locks && bundle_is_as_copied(bundle);
}

/* Where the pages do not have the times, or the counts of top-down, a system call gives them. */
__attribute__((noinline)) static int copy_pages_and_read(struct bundle *bundle, uint64_t *block)
{
    uint32_t lock = bundle->leader->lock;
    bundle->known_lock = BUNDLE_NO_COPY;
    bool is_on_pmu = copy_counters(bundle);
    if (is_on_pmu && bundle->leader->cap_user_time && !bundle->leading) {
        copy_times(bundle);
        bundle->known_lock = lock;
        if (read_pages(bundle, block, ticks_read()))
            return 0;
        is_on_pmu = false;
        bundle->known_lock = BUNDLE_NO_COPY;
    }
    int failure = ask_kernel(bundle, block);
    bundle->history = 0;
    if (failure || !is_on_pmu)
        return failure;
    if (bundle->leader->cap_user_time) {
        copy_times(bundle);
    } else {
        bundle->known_at = ticks_read();
        bundle->known_enabled = block[BLOCK_ENABLED];
        bundle->known_running = block[BLOCK_RUNNING];
        bundle->rate = (uint64_t)(timebase_seconds_per_tick() * NANOSECONDS_PER_SECOND *
                                  (1 << BUNDLE_RATE_SHIFT));
    }
    memcpy(bundle->base, block + BLOCK_COUNTS, bundle->leading * sizeof *block);
    bundle->known_lock = lock;
    return 0;
}

int bundle_read(struct bundle *bundle, uint64_t *block)
{
    if (!bundle->leader)
        return ask_kernel(bundle, block);
    return read_pages(bundle, block, ticks_read()) ? 0 : copy_pages_and_read(bundle, block);
}

__attribute__((noinline)) static int read_alone_slowly(struct bundle *bundle, uint64_t *reading)
{
    int failure = copy_pages_and_read(bundle, reading + READING_TICKS + 1);
    reading[READING_TICKS] = ticks_read();
    return failure;
}

int bundle_read_alone(struct bundle *bundle, uint64_t *reading)
{
    return read_pages(bundle, reading + READING_TICKS + 1, reading[READING_TICKS] = ticks_read())
               ? 0
               : read_alone_slowly(bundle, reading);
}
