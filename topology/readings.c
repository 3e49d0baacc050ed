#include "topology/readings.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/sysfs.h"

#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
enum { TSC_INTERVAL_NANOSECONDS = 200000 };

static uint64_t read_counter(void)
{
    return __builtin_ia32_rdtsc();
}

static double running_clock_hz(const struct topology *topology)
{
    (void)topology;
    struct clock_pair start = clock_compare(read_counter, CLOCK_MONOTONIC_RAW), end;
    do
        end = clock_compare(read_counter, CLOCK_MONOTONIC_RAW);
    while (end.nanoseconds - start.nanoseconds < TSC_INTERVAL_NANOSECONDS);
    return (double)(end.ticks - start.ticks) * NANOSECONDS_PER_SECOND /
           (double)(end.nanoseconds - start.nanoseconds);
}
#else
static double running_clock_hz(const struct topology *topology)
{
    int cpu = topology->cpus[0].id;
    long long mhz, khz;
    if (sysfs_read_integer(&mhz, "/sys/devices/system/cpu/cpu%d/acpi_cppc/nominal_freq", cpu) ==
            0 &&
        mhz > 0)
        return (double)mhz * 1e6;
    if (sysfs_read_integer(&khz, "/sys/devices/system/cpu/cpu%d/cpufreq/cpuinfo_max_freq", cpu) ==
        0)
        return (double)khz * 1e3;
    return topology->base_mhz * 1e6;
}
#endif

double topology_clock_hz(const struct topology *topology)
{
    if (topology->is_this_system)
        return running_clock_hz(topology);
    /* Many names end in "@ 2.10GHz". */
    const char *rating = strrchr(topology->cpu_name, '@');
    char *unit = "";
    double ghz = rating ? strtod_l(rating + 1, &unit, number_locale()) : 0;
    return ghz > 0 && strcmp(unit, "GHz") == 0 ? ghz * 1e9 : topology->base_mhz * 1e6;
}

static int64_t meminfo_bytes(const char *meminfo, const char *label)
{
    const char *line = strstr(meminfo, label);
    return line ? strtoll(line + strlen(label), NULL, 10) * 1024 : 0;
}

int topology_node_memory(const struct topology *topology, const struct numa_node *node,
                         struct node_memory *memory)
{
    char text[4096];
    if (!topology->is_this_system)
        return -1;
    /* A kernel without NUMA has only the second file. */
    if (sysfs_read(text, sizeof text, "/sys/devices/system/node/node%d/meminfo", node->id) < 0 &&
        (topology->node_count > 1 || sysfs_read(text, sizeof text, "/proc/meminfo") < 0))
        return -1;
    memory->free = meminfo_bytes(text, "MemFree:");
    memory->file_cache =
        meminfo_bytes(text, "Active(file):") + meminfo_bytes(text, "Inactive(file):");
    return 0;
}

int64_t topology_free_memory(const struct topology *topology, const struct numa_node *node)
{
    struct node_memory memory;
    return topology_node_memory(topology, node, &memory) < 0 ? -1 : memory.free;
}
