#include "tuning/features.h"

#include "base/sysfs.h"
#include "base/text.h"
#include "tuning/cpufreq.h"

const struct feature FEATURES[FEATURE_COUNT] = {
    {"HW_PREFETCHER", "L2 stream prefetcher"},
    {"CL_PREFETCHER", "L2 adjacent line prefetcher"},
    {"DCU_PREFETCHER", "L1 next line prefetcher"},
    {"IP_PREFETCHER", "L1 stride prefetcher"},
    {"FAST_STRINGS", "Fast string instructions", "rep_good"},
    {"THERMAL_CONTROL", "Automatic thermal control"},
    {"PERF_MON", "Performance monitoring"},
    {"FERR_MULTIPLEX", "Multiplexing of the FERR# signal"},
    {"BRANCH_TRACE_STORAGE", "Branch trace store", "bts"},
    {"XTPR_MESSAGE", "Task priority messages"},
    {"PEBS", "Precise event-based sampling", "pebs"},
    {"SPEEDSTEP", "Enhanced SpeedStep"},
    {"MONITOR", "MONITOR and MWAIT instructions", "monitor"},
    {"SPEEDSTEP_LOCK", "Lock on enhanced SpeedStep"},
    {"CPUID_MAX_VAL", "Limit on the leaves of CPUID"},
    {"XD_BIT", "Execute-disable bit", "nx"},
    {"DYN_ACCEL", "Dynamic acceleration"},
    [FEATURE_TURBO] = {"TURBO_MODE", "Turbo mode"},
    {"TM2", "Thermal monitor 2"},
};

int feature_find(const char *name, struct error *err)
{
    for (int i = 0; i < FEATURE_COUNT; i++)
        if (strcasecmp(FEATURES[i].name, name) == 0)
            return i;
    return error_set(err, "there is no feature '%.80s'; -a lists them", name);
}

/* The first CPU's flags stand for all: the kernel uses only what they have in common. */
static const char *intel_flags(char *text, size_t size)
{
    if (sysfs_read(text, size, "/proc/cpuinfo") < 0 || !strstr(text, "GenuineIntel"))
        return NULL;
    char *flags = strstr(text, "\nflags"), *end = flags ? strchr(flags + 1, '\n') : NULL;
    if (!end)
        return NULL;
    *end = '\0';
    return flags;
}

void features_read(int cpu, int states[static FEATURE_COUNT])
{
    char text[8192];
    const char *flags = intel_flags(text, sizeof text);
    for (int i = 0; i < FEATURE_COUNT; i++)
        states[i] = flags && FEATURES[i].flag ? text_has_word(flags, " ", FEATURES[i].flag) : -1;
    states[FEATURE_TURBO] = cpufreq_turbo(cpu, &(struct error){0});
}

int feature_require(int cpu, int feature, bool on, struct error *err)
{
    int states[FEATURE_COUNT];
    features_read(cpu, states);
    if (states[feature] == on)
        return 0;
    const char *name = FEATURES[feature].name, *verb = on ? "enable" : "disable";
    if (feature == FEATURE_TURBO)
        return error_set(err, "to %s %s, use likwid-setFrequencies -t %d", verb, name, on);
    return error_set(err,
                     "cannot %s %s: only a model-specific register does that, and Corescope "
                     "writes none; use the BIOS setup%s",
                     verb, name,
                     feature < FEATURE_PREFETCHER_COUNT ? ", or as root wrmsr of msr-tools" : "");
}
