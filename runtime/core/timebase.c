#include "runtime/core/timebase.h"

#include "base/clock.h"
#include "base/sysfs.h"

#include <string.h>

/* A comparison is good to some 10 ns, so this gives a rate that is good to 0.01%. */
enum { SHORTEST_BASELINE_NANOSECONDS = 100000 };

bool timebase_uses_counter;
static struct clock_pair origin;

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

void timebase_start(void)
{
    timebase_uses_counter = counter_keeps_time();
    origin = clock_compare(ticks_read, CLOCK_MONOTONIC);
}

double timebase_seconds_per_tick(void)
{
    if (!timebase_uses_counter)
        return 1.0 / NANOSECONDS_PER_SECOND;
    struct clock_pair now;
    do
        now = clock_compare(ticks_read, CLOCK_MONOTONIC);
    while (now.nanoseconds - origin.nanoseconds < SHORTEST_BASELINE_NANOSECONDS);
    return (double)(now.nanoseconds - origin.nanoseconds) / NANOSECONDS_PER_SECOND /
           (double)(now.ticks - origin.ticks);
}
