/* The calls of likwid.h that need only libc. They take no lock, so timers cost little. */
#pragma GCC visibility push(default)
#include "markerapi/likwid.h"
#pragma GCC visibility pop

#include "base/clock.h"
#include "base/command.h"
#include "topology/cpulist.h"

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

const char *power_names[NUM_POWER_DOMAINS] = {"PKG", "PP0", "PP1", "DRAM", "PLATFORM"};

int likwid_getMajorVersion(void)
{
    return INTERFACE_VERSION_MAJOR;
}

int likwid_getMinorVersion(void)
{
    return INTERFACE_VERSION_MINOR;
}

int likwid_getBugfixVersion(void)
{
    return INTERFACE_VERSION_BUGFIX;
}

int likwid_getMaxSupportedThreads(void)
{
    return CPULIST_LIMIT;
}

int likwid_getMaxSupportedSockets(void)
{
    return CPULIST_LIMIT;
}

int likwid_getSysFeaturesSupport(void)
{
    return 0;
}

int likwid_getNvidiaSupport(void)
{
    return 0;
}

int likwid_getProcessorId(void)
{
    return sched_getcpu();
}

typedef cpu_set_t whole_mask[CPULIST_LIMIT / CPU_SETSIZE];

static int pin(int count, const int *cpus)
{
    whole_mask mask = {0};
    int saved = errno;
    for (int i = 0; i < count; i++)
        CPU_SET_S(cpus[i], sizeof mask, mask);
    int pinned = sched_setaffinity(0, sizeof mask, mask) == 0;
    if (!pinned && count == 1)
        fprintf(stderr, "liblikwid: CPU %d does not exist or is not allowed\n", *cpus);
    else if (!pinned)
        fputs("liblikwid: none of the CPUs exists and is allowed\n", stderr);
    errno = saved;
    return pinned;
}

int likwid_pinThread(int processorId)
{
    return pin(1, &processorId);
}

int likwid_pinProcess(int processorId)
{
    return pin(1, &processorId);
}

void affinity_pinThread(int processorId)
{
    pin(1, &processorId);
}

void affinity_pinProcess(int processorId)
{
    pin(1, &processorId);
}

void affinity_pinProcesses(int cpu_count, const int *processorIds)
{
    pin(processorIds ? cpu_count : 0, processorIds);
}

static int first_cpu(pid_t thread)
{
    whole_mask mask;
    int saved = errno, cpu = sched_getaffinity(thread, sizeof mask, mask) < 0 ? -errno : 0;
    while (cpu >= 0 && cpu < CPULIST_LIMIT - 1 && !CPU_ISSET_S(cpu, sizeof mask, mask))
        cpu++;
    errno = saved;
    return cpu;
}

int affinity_processGetProcessorId(void)
{
    return first_cpu(getpid());
}

int affinity_threadGetProcessorId(void)
{
    return first_cpu(0);
}

void HPMmode(int mode)
{
    (void)mode;
}

int HPMinit(void)
{
    return 0;
}

int HPMaddThread(uint32_t cpu_id)
{
    (void)cpu_id;
    return 0;
}

void HPMfinalize(void)
{
}

int perfmon_init_maps(void)
{
    return 0;
}

void perfmon_check_counter_map(int cpu_id)
{
    (void)cpu_id;
}

void timer_init(void)
{
    timer_getCpuClock(); /* measures the clock now, not inside what is timed */
}

void timer_finalize(void)
{
}

void timer_start(TimerData *time)
{
    time->start.int64 = clock_nanoseconds(CLOCK_MONOTONIC);
}

void timer_stop(TimerData *time)
{
    time->stop.int64 = clock_nanoseconds(CLOCK_MONOTONIC);
}

void timer_reset(TimerData *time)
{
    *time = (TimerData){0};
}

double timer_print(const TimerData *time)
{
    return (double)(int64_t)(time->stop.int64 - time->start.int64) / NANOSECONDS_PER_SECOND;
}

uint64_t timer_printCycles(const TimerData *time)
{
    double seconds = timer_print(time);
    return seconds > 0 ? (uint64_t)(seconds * (double)timer_getCpuClock()) : 0;
}

uint64_t timer_getCycleClock(void)
{
    return timer_getCpuClock();
}

uint64_t timer_getBaseline(void)
{
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < 10; i++) {
        TimerData time;
        timer_start(&time);
        timer_stop(&time);
        uint64_t cycles = timer_printCycles(&time);
        least = cycles < least ? cycles : least;
    }
    return least;
}

int timer_sleep(unsigned long usec)
{
    struct timespec length = {(time_t)(usec / 1000000), (long)(usec % 1000000) * 1000};
    return -clock_nanosleep(CLOCK_MONOTONIC, 0, &length, NULL);
}

int power_tread(int socket_fd, int cpuId, uint64_t reg, uint32_t *data)
{
    (void)socket_fd;
    return power_read(cpuId, reg, data);
}

int power_limitSet(int cpuId, PowerType domain, double power, double time, int doClamping)
{
    (void)cpuId, (void)domain, (void)power, (void)time, (void)doClamping;
    return -EPERM;
}

int thermal_tread(int socket_fd, int cpuId, uint32_t *data)
{
    (void)socket_fd;
    return thermal_read(cpuId, data);
}
