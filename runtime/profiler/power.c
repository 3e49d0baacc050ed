#include "runtime/profiler/power.h"

#include "base/clock.h"
#include "base/sysfs.h"
#include "base/text.h"
#include "runtime/profiler/events.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/turn.h"

#include <stdio.h>

#define ZONE "/sys/class/powercap/intel-rapl:%d/"

enum { MOST_ZONES = 64 };

/* The counters step every millisecond, and no socket takes a kilowatt. */
static const double SHORTEST_SECONDS = 0.02, MOST_MICROWATTS = 1e9;

/* These need the turn. */
static struct zone {
    long long microjoules;
    double seconds; /* 0 before the first reading */
} zones[MOST_ZONES];
static bool is_noted;

/* False unless the zone is a socket whose energy can be read. */
static bool read_zone(struct thread *thread, int number)
{
    char zone[64], name[128];
    long long microjoules, range;
    if (sysfs_read(zone, sizeof zone, ZONE "name", number) < 0 ||
        !text_starts_with(zone, "package") ||
        sysfs_read_integer(&range, ZONE "max_energy_range_uj", number) < 0 ||
        sysfs_read_integer(&microjoules, ZONE "energy_uj", number) < 0)
        return false;
    struct zone then = zones[number], now = {microjoules, clock_seconds()};
    double seconds = now.seconds - then.seconds;
    if (then.seconds && seconds < SHORTEST_SECONDS)
        return true;
    zones[number] = now;
    /* In a longer time, the counter may have gone round twice. */
    if (!then.seconds || seconds * MOST_MICROWATTS > (double)range)
        return true;
    long long used = microjoules - then.microjoules + (microjoules < then.microjoules ? range : 0);
    snprintf(name, sizeof name, "Power of %s (W)", zone);
    events_add(thread, profiler_event(name), (double)used / 1e6 / seconds, false);
    return true;
}

void power_read(struct thread *thread)
{
    bool is_read = false;
    if (!turn_take())
        return;
    for (int number = 0; number < MOST_ZONES; number++)
        is_read |= read_zone(thread, number);
    if (!is_read && !is_noted)
        profiler_note("power is not tracked: no socket's energy_uj in /sys/class/powercap can be "
                      "read; TAU_METRICS=TIME,ENERGY goes through perf_event instead");
    is_noted |= !is_read;
    turn_end();
}
