#include "runtime/profiler/gauges.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/sysfs.h"
#include "runtime/profiler/attention.h"
#include "runtime/profiler/events.h"
#include "runtime/profiler/heap.h"
#include "runtime/profiler/power.h"
#include "runtime/profiler/profiler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { KILO = 1024 };

static atomic_uint periodic, switched_off; /* a bit for each gauge */
static _Atomic double interval, last_taken;

static void report(struct thread *thread, const char *name, double value)
{
    struct region *event = isnan(value) ? NULL : profiler_event(name);
    if (event)
        events_add(thread, event, value, false);
}

/* The number after `key` in a file of /proc, or NaN. */
static double read_field(const char *path, const char *key)
{
    char text[8192];
    const char *found = sysfs_read(text, sizeof text, "%s", path) < 0 ? NULL : strstr(text, key);
    return found ? (double)strtoull(found + strlen(key), NULL, 10) : NAN;
}

static void read_footprint(struct thread *thread)
{
    static const char *const fields[][2] = {
        {"\nVmRSS:", "Memory Footprint (VmRSS) (KB)"},
        {"\nVmHWM:", "Peak Memory Usage Resident Set Size (VmHWM) (KB)"},
        {"\nThreads:", "Threads"},
        {"\nvoluntary_ctxt_switches:", "Voluntary Context Switches"},
        {"\nnonvoluntary_ctxt_switches:", "Non-voluntary Context Switches"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(fields); i++)
        report(thread, fields[i][1], read_field("/proc/self/status", fields[i][0]));
}

/* What the machine has left, or the limit on the address space if that is less. */
static double headroom_megabytes(void)
{
    struct rlimit limit;
    double left = read_field("/proc/meminfo", "MemAvailable:");
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        double allowed = (double)limit.rlim_cur / KILO - read_field("/proc/self/status", "VmSize:");
        left = allowed < left ? allowed : left;
    }
    return left / KILO;
}

struct gauge_request {
    struct thread *thread;
    unsigned gauges;
};

static void take_aside(void *argument)
{
    struct thread *thread = ((struct gauge_request *)argument)->thread;
    unsigned gauges = ((struct gauge_request *)argument)->gauges & ~switched_off;
    double load;
    if (gauges & 1U << GAUGE_HEAP)
        report(thread, "Heap Memory Used (KB)", heap_kilobytes());
    if (gauges & 1U << GAUGE_FOOTPRINT)
        read_footprint(thread);
    if (gauges & 1U << GAUGE_HEADROOM)
        report(thread, "Memory Headroom Left (MB)", headroom_megabytes());
    if (gauges & 1U << GAUGE_LOAD && getloadavg(&load, 1) == 1)
        report(thread, "System load", load);
    if (gauges & 1U << GAUGE_POWER)
        power_read(thread);
}

static void take(struct thread *thread, unsigned gauges)
{
    int saved = profiler_shield();
    corescope_aside(take_aside, &(struct gauge_request){thread, gauges});
    profiler_unshield(saved);
}

static void take_now(unsigned gauges)
{
    struct thread *thread = gauges ? thread_hold(true) : NULL;
    if (!thread)
        return;
    take(thread, gauges);
    thread_release(thread);
}

/* Timers that start do the periodic reading, as a signal would cut the program's sleeps short. */
void gauges_read(enum gauge gauge, bool periodically)
{
    if (periodically) {
        last_taken = clock_seconds();
        periodic |= 1U << gauge;
        attention_wanted |= ATTENTION_GAUGES;
    }
    take_now(1U << gauge);
}

void gauges_read_due(struct thread *thread)
{
    double now = (double)clock_nanoseconds(CLOCK_MONOTONIC_COARSE) / NANOSECONDS_PER_SECOND;
    double last = last_taken;
    if (now - last >= interval && atomic_compare_exchange_strong(&last_taken, &last, now))
        take(thread, periodic);
}

void gauges_start(void)
{
    interval = profiler_settings.gauge_seconds;
    for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
        if (profiler_settings.periodic_gauges & 1U << gauge)
            gauges_read(gauge, true);
}

void gauges_finish(void)
{
    take_now(periodic);
}

void gauges_switch(enum gauge gauge, bool on)
{
    if (on)
        switched_off &= ~(1U << gauge);
    else
        switched_off |= 1U << gauge;
}

void gauges_set_interval(double seconds)
{
    interval = seconds;
}
