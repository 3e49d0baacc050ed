/* topology_init() and what it gives: the processor, its threads, caches and clock. */
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

enum { MOST_CACHE_LEVELS = 5 };

static CpuInfo info;
static CpuTopology layout;

static void list_features(char *text, size_t size)
{
#ifdef __x86_64__
    snprintf(
        text, size, "FP SSE SSE2 %s%s%s%s%s%s", __builtin_cpu_supports("sse4.1") ? "SSE4.1 " : "",
        __builtin_cpu_supports("sse4.2") ? "SSE4.2 " : "",
        __builtin_cpu_supports("fma") ? "FMA " : "", __builtin_cpu_supports("avx") ? "AVX " : "",
        __builtin_cpu_supports("avx2") ? "AVX2 " : "",
        __builtin_cpu_supports("avx512f") ? "AVX512 " : "");
#else
    snprintf(text, size, "FP ");
#endif
}

static void describe_processor(const struct library_host *host)
{
    static char features[64];
    const struct cpu_identity *cpu = &host->topology->identity;
    list_features(features, sizeof features);
    info = (CpuInfo){.family = cpu->family,
                     .model = cpu->model,
                     .stepping = cpu->stepping,
                     .vendor = cpu->implementer,
                     .part = cpu->part,
                     .clock = (uint64_t)host->machine->clock_hz,
                     .osname = (char *)host->machine->cpu_name,
                     .name = (char *)host->machine->cpu_type,
                     .short_name = (char *)host->machine->architecture,
                     .features = features,
                     .isIntel = strcmp(cpu->vendor, "GenuineIntel") == 0};
    struct utsname system;
    if (uname(&system) == 0)
        snprintf(info.architecture, sizeof info.architecture, "%.19s", system.machine);
}

/* Where cores differ, these are the first one's. */
static void describe_caches(const struct topology *topology)
{
    static CacheLevel levels[MOST_CACHE_LEVELS];
    layout.cacheLevels = levels;
    for (int level = 1; level <= MOST_CACHE_LEVELS; level++) {
        const struct cache *cache = topology_cache(topology, topology->cpus[0].id, level);
        if (!cache)
            continue;
        levels[layout.numCacheLevels++] =
            (CacheLevel){.level = level,
                         .type = cache->unified ? UNIFIEDCACHE : DATACACHE,
                         .associativity = cache_ways(cache),
                         .sets = cache_sets(cache),
                         .lineSize = cache->line_size,
                         .size = cache->size,
                         .threads = cache->cpus.count,
                         .inclusive = cache->inclusive > 0};
    }
}

int topology_init(void)
{
    const struct library_host *host = host_acquire(HOST_TOPOLOGY);
    if (!host || layout.threadPool)
        return host ? 0 : -ENODEV;
    const struct topology *topology = host->topology;
    layout = (CpuTopology){.numHWThreads = topology->id_limit,
                           .activeHWThreads = topology->available_count,
                           .numSockets = topology->socket_count,
                           .numDies = topology->die_count,
                           .numCoresPerSocket = topology->core_count / topology->socket_count,
                           .numThreadsPerCore = topology_threads_per_core(topology),
                           .threadPool = calloc(topology->id_limit, sizeof(HWThread))};
    if (!layout.threadPool)
        return -ENOMEM;
    for (uint32_t id = 0; id < layout.numHWThreads; id++) {
        const struct cpu *cpu = topology_cpu(topology, (int)id);
        layout.threadPool[id] =
            cpu ? (HWThread){cpu->thread, cpu->core, cpu->socket, id, cpu->die, cpu->available}
                : (HWThread){.apicId = id};
    }
    describe_caches(topology);
    describe_processor(host);
    return 0;
}

void topology_finalize(void)
{
    free(layout.threadPool);
    layout = (CpuTopology){0};
    host_release(HOST_TOPOLOGY);
}

CpuInfo_t get_cpuInfo(void)
{
    return topology_init() == 0 ? &info : NULL;
}

CpuTopology_t get_cpuTopology(void)
{
    return topology_init() == 0 ? &layout : NULL;
}

uint64_t timer_getCpuClock(void)
{
    static uint64_t clock_hz;
    static bool looked_up;
    if (!looked_up) {
        const struct library_host *host = host_acquire(HOST_ONE_CALL);
        clock_hz = host ? (uint64_t)host->machine->clock_hz : 0;
        looked_up = true;
        host_release(HOST_ONE_CALL);
    }
    return clock_hz;
}
