/* The freq_ calls. */
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/host.h"
#include "tuning/cpufreq.h"
#include "tuning/uncore.h"

#include <limits.h>

enum { KHZ_PER_MHZ = 1000 };

static uint64_t core_clock(int cpu, enum cpufreq_clock which, uint64_t failure)
{
    struct error err;
    long khz = cpufreq_clock(cpu, which, &err);
    if (khz < 0)
        library_fail_once(&err);
    return khz < 0 ? failure : (uint64_t)khz;
}

uint64_t freq_getCpuClockCurrent(int cpu_id)
{
    return core_clock(cpu_id, CPUFREQ_CURRENT, 0);
}

uint64_t freq_getCpuClockMin(int cpu_id)
{
    return core_clock(cpu_id, CPUFREQ_MIN, UINT64_MAX);
}

uint64_t freq_getCpuClockMax(int cpu_id)
{
    return core_clock(cpu_id, CPUFREQ_MAX, UINT64_MAX);
}

uint64_t freq_getConfCpuClockMin(int cpu_id)
{
    return core_clock(cpu_id, CPUFREQ_LOWEST, UINT64_MAX);
}

uint64_t freq_getConfCpuClockMax(int cpu_id)
{
    return core_clock(cpu_id, CPUFREQ_HIGHEST, UINT64_MAX);
}

uint64_t freq_getCpuClockBase(int cpu_id)
{
    long khz = cpufreq_base(cpu_id);
    return khz > 0 ? (uint64_t)khz : timer_getCpuClock() / 1000;
}

uint64_t timer_getCpuClockCurrent(int cpu_id)
{
    long khz = cpufreq_clock(cpu_id, CPUFREQ_CURRENT, &(struct error){0});
    return khz < 0 ? 0 : (uint64_t)khz * 1000;
}

/* Programs set both limits in a fixed order, so one may pass the other for a moment. */
static uint64_t set_core_limit(int cpu, enum cpufreq_clock which, uint64_t wanted)
{
    struct error err;
    long khz = wanted < LONG_MAX ? (long)wanted : LONG_MAX;
    if (cpufreq_check_range(cpu, khz, &err) < 0 || cpufreq_set_limit(cpu, which, khz, &err) < 0) {
        library_fail_once(&err);
        return 0;
    }
    cpufreq_await_limit(cpu, which, khz, &(int){CPUFREQ_PATIENCE});
    return wanted;
}

uint64_t freq_setCpuClockMin(int cpu_id, uint64_t freq)
{
    return set_core_limit(cpu_id, CPUFREQ_MIN, freq);
}

uint64_t freq_setCpuClockMax(int cpu_id, uint64_t freq)
{
    return set_core_limit(cpu_id, CPUFREQ_MAX, freq);
}

static char *core_text(int cpu, enum cpufreq_text which)
{
    char text[CPUFREQ_TEXT_SIZE];
    struct error err;
    if (cpufreq_text(cpu, which, text, &err) == 0)
        return strdup(text);
    library_fail_once(&err);
    return NULL;
}

char *freq_getGovernor(int cpu_id)
{
    return core_text(cpu_id, CPUFREQ_GOVERNOR);
}

char *freq_getAvailGovs(int cpu_id)
{
    return core_text(cpu_id, CPUFREQ_GOVERNORS);
}

char *freq_getAvailFreq(int cpu_id)
{
    return core_text(cpu_id, CPUFREQ_STEPS);
}

int freq_setGovernor(int cpu_id, const char *gov)
{
    struct error err;
    if (cpufreq_check_governor(cpu_id, gov ? gov : "", &err) < 0 ||
        cpufreq_set_governor(cpu_id, gov, &err) < 0)
        return library_fail_once(&err);
    return 0;
}

int freq_getTurbo(int cpu_id)
{
    struct error err;
    int state = cpufreq_check(cpu_id, &err) < 0 ? -1 : cpufreq_turbo(cpu_id, &err);
    return state < 0 ? library_fail_once(&err) : state;
}

int freq_setTurbo(int cpu_id, int turbo)
{
    struct error err;
    if (cpufreq_check(cpu_id, &err) < 0 || cpufreq_set_turbo(cpu_id, turbo, &err) < 0)
        return library_fail_once(&err);
    return 0;
}

/* An agent asks again and again, so the machine stays loaded until freq_finalize(). */
int freq_init(void)
{
    return host_acquire(HOST_CLOCKS) ? 0 : -ENODEV;
}

void freq_finalize(void)
{
    host_release(HOST_CLOCKS);
}

static int open_socket(struct uncore *uncore, int socket, struct error *err)
{
    const struct library_host *host = host_acquire(HOST_CLOCKS);
    return host ? uncore_open(uncore, host->topology, socket, err)
                : error_system(err, ENODEV, "cannot find socket %d", socket);
}

static uint64_t socket_clock(int socket, enum uncore_clock which)
{
    SCOPED(uncore_clear) struct uncore uncore = {0};
    struct error err;
    long khz = open_socket(&uncore, socket, &err) < 0 ? -1 : uncore_clock(&uncore, which, &err);
    if (khz < 0)
        library_fail_once(&err);
    return khz < 0 ? 0 : (uint64_t)khz / KHZ_PER_MHZ;
}

uint64_t freq_getUncoreFreqMin(int socket_id)
{
    return socket_clock(socket_id, UNCORE_MIN);
}

uint64_t freq_getUncoreFreqMax(int socket_id)
{
    return socket_clock(socket_id, UNCORE_MAX);
}

uint64_t freq_getUncoreFreqCur(int socket_id)
{
    return socket_clock(socket_id, UNCORE_CURRENT);
}

static int set_socket_limit(int socket, enum uncore_clock which, uint64_t mhz)
{
    SCOPED(uncore_clear) struct uncore uncore = {0};
    struct error err;
    long khz = mhz < LONG_MAX / KHZ_PER_MHZ ? (long)mhz * KHZ_PER_MHZ : LONG_MAX;
    if (open_socket(&uncore, socket, &err) < 0 ||
        uncore_check_limit(&uncore, which, khz, &err) < 0 ||
        uncore_set_limit(&uncore, which, khz, &err) < 0)
        return library_fail_once(&err);
    return 0;
}

int freq_setUncoreFreqMin(int socket_id, uint64_t freq)
{
    return set_socket_limit(socket_id, UNCORE_MIN, freq);
}

int freq_setUncoreFreqMax(int socket_id, uint64_t freq)
{
    return set_socket_limit(socket_id, UNCORE_MAX, freq);
}
