/* The cpuFeatures_ and thermal_ calls. */
#include "tuning/features.h"
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/host.h"
#include "tuning/temperature.h"

#include <stdio.h>

_Static_assert((int)CPUFEATURES_MAX == FEATURE_COUNT && (int)FEAT_TURBO_MODE == FEATURE_TURBO,
               "the features are numbered alike");

/* The machine stays loaded, since these calls have no finalize. */
static const struct cpu *find_cpu(int id)
{
    const struct library_host *host = host_acquire(HOST_FEATURES);
    return host ? topology_cpu(host->topology, id) : NULL;
}

static bool is_feature(CpuFeature type)
{
    return (unsigned)type < CPUFEATURES_MAX;
}

void cpuFeatures_init(void)
{
    host_acquire(HOST_FEATURES);
}

char *cpuFeatures_name(CpuFeature type)
{
    return is_feature(type) ? (char *)FEATURES[type].phrase : NULL;
}

int cpuFeatures_get(int cpu, CpuFeature type)
{
    int states[FEATURE_COUNT];
    if (!is_feature(type) || !find_cpu(cpu))
        return -EINVAL;
    features_read(cpu, states);
    return states[type] < 0 ? -EINVAL : states[type];
}

void cpuFeatures_print(int cpu)
{
    static const char *const WORDS[] = {"-", "disabled", "enabled"};
    int states[FEATURE_COUNT];
    if (!find_cpu(cpu)) {
        library_say("CPU %d does not exist or is offline", cpu);
        return;
    }
    features_read(cpu, states);
    for (int i = 0; i < FEATURE_COUNT; i++)
        printf("%-48s: %s\n", FEATURES[i].phrase, WORDS[states[i] + 1]);
}

static int require(int cpu, CpuFeature type, bool on)
{
    struct error err;
    if (!is_feature(type) || !find_cpu(cpu))
        return -EINVAL;
    if (feature_require(cpu, (int)type, on, &err) == 0)
        return 0;
    library_fail_once(&err);
    return (int)type < FEATURE_PREFETCHER_COUNT ? -EPERM : -EINVAL;
}

int cpuFeatures_enable(int cpu, CpuFeature type, int print)
{
    (void)print;
    return require(cpu, type, true);
}

int cpuFeatures_disable(int cpu, CpuFeature type, int print)
{
    (void)print;
    return require(cpu, type, false);
}

void thermal_init(int cpuId)
{
    find_cpu(cpuId);
}

int thermal_read(int cpuId, uint32_t *data)
{
    const struct cpu *cpu = find_cpu(cpuId);
    struct error err;
    long long reading;
    if (!cpu || !data)
        return -EINVAL;
    if (temperature_of_core(cpuId, &reading) || temperature_of_socket(cpu->socket, &reading)) {
        if (reading < 0)
            return -ERANGE;
        *data = (uint32_t)((reading + 500) / 1000);
        return 0;
    }
    temperature_missing(&err);
    library_fail_once(&err);
    return -EIO;
}
