#include "runtime/profiler/readings.h"

#include "base/array.h"
#include "base/sysfs.h"
#include "profile/api/TAU.h"
#include "runtime/profiler/attention.h"
#include "runtime/profiler/events.h"
#include "runtime/profiler/heap.h"
#include "runtime/profiler/profiler.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* They follow those of enum Tau_reading. */
enum { READING_LOAD = TAU_READING_HEADROOM + 1, READING_COUNT };
enum { KILO = 1024, DEFAULT_INTERVAL = 10 };

static atomic_uint periodic; /* a bit for each reading */
static _Atomic double interval = DEFAULT_INTERVAL, last_taken;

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

static void take(struct thread *thread, unsigned readings)
{
    int saved = profiler_shield();
    double load;
    if (readings & 1U << TAU_READING_HEAP)
        report(thread, "Heap Memory Used (KB)", heap_kilobytes());
    if (readings & 1U << TAU_READING_FOOTPRINT)
        read_footprint(thread);
    if (readings & 1U << TAU_READING_HEADROOM)
        report(thread, "Memory Headroom Left (MB)", headroom_megabytes());
    if (readings & 1U << READING_LOAD && getloadavg(&load, 1) == 1)
        report(thread, "System load", load);
    profiler_unshield(saved);
}

static void take_now(unsigned readings)
{
    struct thread *thread = readings ? thread_hold(true) : NULL;
    if (!thread)
        return;
    take(thread, readings);
    thread_release(thread);
}

/* Timers that start take them, since a signal would cut the program's sleeps short. */
static void take_periodically(unsigned reading)
{
    last_taken = clock_seconds();
    periodic |= 1U << reading;
    attention_wanted |= ATTENTION_READINGS;
    take_now(1U << reading);
}

void readings_take_due(struct thread *thread)
{
    double now = (double)clock_nanoseconds(CLOCK_MONOTONIC_COARSE) / NANOSECONDS_PER_SECOND;
    double last = last_taken;
    if (now - last >= interval && atomic_compare_exchange_strong(&last_taken, &last, now))
        take(thread, periodic);
}

void readings_start(void)
{
    static const char *const variables[READING_COUNT] = {
        [TAU_READING_FOOTPRINT] = "TAU_TRACK_MEMORY_FOOTPRINT",
        [TAU_READING_HEADROOM] = "TAU_TRACK_HEADROOM",
        [READING_LOAD] = "TAU_TRACK_LOAD",
    };
    interval = profiler_number("TAU_INTERRUPT_INTERVAL", DEFAULT_INTERVAL);
    for (unsigned i = 0; i < READING_COUNT; i++)
        if (variables[i] && profiler_flag(variables[i], false))
            take_periodically(i);
}

void readings_finish(void)
{
    take_now(periodic);
}

void Tau_read_memory(enum Tau_reading reading, int periodically)
{
    if (periodically)
        take_periodically(reading);
    else
        take_now(1U << reading);
}

void Tau_set_interrupt_interval(double seconds)
{
    interval = seconds;
}
