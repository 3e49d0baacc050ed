#include "runtime/core/timebase.h"

#include "base/sysfs.h"

#include <string.h>

/* A comparison is good to some 10 ns, so this gives a rate that is good to 0.01%. */
enum { SHORTEST_BASELINE_NANOSECONDS = 100000, COMPARISONS = 4 };

struct instant {
    uint64_t ticks, nanoseconds;
};

bool timebase_uses_counter;
static struct instant origin;

/* The kernel withdraws a time-stamp counter that changes its rate or differs between CPUs. */
static bool counter_keeps_time(void)
{
#ifdef __x86_64__
    char sources[256];
    return sysfs_read(sources, sizeof sources,
                      "/sys/devices/system/clocksource/clocksource0/available_clocksource") == 0 &&
           strstr(sources, "tsc ");
#else
    return true;
#endif
}

/* The quickest of a few comparisons is one that no interrupt disturbed. */
static struct instant compare_clocks(void)
{
    struct instant best = {0};
    uint64_t quickest = UINT64_MAX;
    for (int i = 0; i < COMPARISONS; i++) {
        uint64_t before = ticks_read();
        uint64_t nanoseconds = clock_nanoseconds(CLOCK_MONOTONIC);
        uint64_t taken = ticks_read() - before;
        if (taken < quickest) {
            quickest = taken;
            best = (struct instant){before + taken / 2, nanoseconds};
        }
    }
    return best;
}

void timebase_start(void)
{
    timebase_uses_counter = counter_keeps_time();
    origin = compare_clocks();
}

double timebase_seconds_per_tick(void)
{
    if (!timebase_uses_counter)
        return 1.0 / NANOSECONDS_PER_SECOND;
    struct instant now;
    do
        now = compare_clocks();
    while (now.nanoseconds - origin.nanoseconds < SHORTEST_BASELINE_NANOSECONDS);
    return (double)(now.nanoseconds - origin.nanoseconds) / NANOSECONDS_PER_SECOND /
           (double)(now.ticks - origin.ticks);
}
