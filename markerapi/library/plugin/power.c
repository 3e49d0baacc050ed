/* RAPL energy, as the 32-bit readings that LIKWID's interface deals in. */
#include "base/keyed.h"
#include "base/sysfs.h"
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/host.h"
#include "perfctr/counters/powercap.h"
#include "perfctr/whole/set.h"

#include <stdlib.h>

/* Joules. Most processors tick in this unit or a finer one. */
#define ENERGY_UNIT 0x1p-14
#define ENERGY_EVENTS                                                                              \
    "PWR_PKG_ENERGY:PWR0,PWR_PP0_ENERGY:PWR1,PWR_PP1_ENERGY:PWR2,PWR_DRAM_ENERGY:PWR3,"            \
    "PWR_PLATFORM_ENERGY:PWR4"

/* What power_start() or power_stop() has put into a PowerData, with the bits that did not fit. */
struct handed_out {
    int domain;
    uint64_t ticks;
};

/* It outlasts power_finalize(), for power_printEnergy(). */
static struct {
    struct keyset fields; /* the address that got each item */
    struct handed_out *items;
    size_t count;
} handed;

static struct rapl {
    const struct library_host *host;
    struct cpulist cpus; /* the first of each socket */
    struct event_set *events;
    struct counter_set *counters;
    long double (*joules)[NUM_POWER_DOMAINS]; /* for each socket */
    struct powercap_zone *zones;
    size_t zone_count;
    PowerInfo info;
} rapl;

void power_finalize(void)
{
    counter_set_close(rapl.counters);
    event_set_free(rapl.events);
    cpulist_clear(&rapl.cpus);
    free(rapl.joules);
    free(rapl.zones);
    rapl = (struct rapl){0};
    host_release(HOST_POWER);
}

/* A number from the domain's powercap folder, or NaN. */
static double zone_figure(int socket, PowerType type, const char *file)
{
    static const char *const domains[] = {"package", "core", "uncore", "dram", "psys"};
    long long figure;
    for (size_t i = 0; i < rapl.zone_count; i++) {
        const struct powercap_zone *zone = &rapl.zones[i];
        if (zone->socket == socket && strcmp(zone->domain, domains[type]) == 0 &&
            sysfs_read_integer(&figure, POWERCAP_FOLDER "/%s/%s", zone->name, file) == 0)
            return (double)figure;
    }
    return NAN;
}

static void describe(PowerInfo *info)
{
    double mhz = rapl.host->machine->clock_hz / 1e6;
    *info = (PowerInfo){mhz ? mhz : NAN, NAN, .powerUnit = NAN, NAN, NAN, NAN};
    for (PowerType type = PKG; type <= PLATFORM; type++) {
        bool counted = !counter_set_gap(rapl.counters, type, false);
        bool limited = !isnan(zone_figure(0, type, "constraint_0_power_limit_uw"));
        double tdp = zone_figure(0, type, "constraint_0_max_power_uw");
        uint32_t flags = counted * POWER_DOMAIN_SUPPORT_STATUS |
                         limited * POWER_DOMAIN_SUPPORT_LIMIT |
                         !isnan(tdp) * POWER_DOMAIN_SUPPORT_INFO;
        info->domains[type] = (PowerDomain){type, flags, ENERGY_UNIT, tdp, NAN, NAN, NAN};
        info->hasRAPL |= counted;
    }
}

static int open_rapl(struct error *err)
{
    const struct library_host *host = rapl.host;
    for (size_t i = 0; i < host->machine->cpu_count; i++) {
        const struct result_cpu *cpu = &host->machine->cpus[i];
        if ((size_t)cpu->socket == rapl.cpus.count && cpulist_add(&rapl.cpus, cpu->id, err) < 0)
            return -1;
    }
    rapl.joules = calloc(host->machine->sockets, sizeof *rapl.joules);
    if (!rapl.joules)
        return error_no_memory(err);
    rapl.events = event_set_resolve(&host->target, ENERGY_EVENTS, err);
    if (!rapl.events || powercap_list(&rapl.zones, &rapl.zone_count, err) < 0)
        return -1;
    struct counter_site site = {host->machine, rapl.cpus.ids, rapl.cpus.count,
                                .pid = COUNTER_EVERYTHING};
    rapl.counters = counter_set_open_one(rapl.events, &site, host->result, err);
    if (!rapl.counters)
        return -1;
    counter_set_start(rapl.counters);
    describe(&rapl.info);
    if (!rapl.info.hasRAPL)
        library_say("no energy can be read: %s",
                    result_string(host->result, counter_set_gap(rapl.counters, PKG, false)));
    return 0;
}

int power_init(int cpuId)
{
    struct error err;
    (void)cpuId;
    if (!rapl.host && (rapl.host = host_acquire(HOST_POWER)) && open_rapl(&err) < 0) {
        library_fail(&err);
        power_finalize();
    }
    return rapl.info.hasRAPL;
}

PowerInfo_t get_powerInfo(void)
{
    power_init(0);
    return &rapl.info;
}

double power_getEnergyUnit(int domain)
{
    return domain >= 0 && domain < NUM_POWER_DOMAINS ? ENERGY_UNIT : NAN;
}

/* The CPU's socket, or a negative errno. */
static int find_socket(int cpu_id, PowerType type)
{
    power_init(cpu_id);
    const struct cpu *cpu = rapl.host ? topology_cpu(rapl.host->topology, cpu_id) : NULL;
    return cpu && (unsigned)type < NUM_POWER_DOMAINS ? cpu->socket : -EINVAL;
}

/* A read that fails adds nothing, and the next one makes up for it. */
static int read_energy(int cpu, PowerType type, uint64_t *ticks)
{
    int socket = find_socket(cpu, type);
    if (socket < 0)
        return socket;
    counter_set_read(rapl.counters);
    for (size_t column = 0; column < rapl.cpus.count; column++)
        for (size_t i = 0; i < NUM_POWER_DOMAINS; i++)
            rapl.joules[column][i] +=
                counter_set_count(rapl.counters, COUNTER_LAST, i, column).number;
    enum count_verdict verdict =
        counter_set_count(rapl.counters, COUNTER_LAST, type, socket).verdict;
    if (verdict == COUNT_NO_SOURCE || verdict == COUNT_FAILED ||
        (verdict == COUNT_STANDS_STILL && rapl.joules[socket][type] == 0))
        return -ENODEV;
    *ticks = (uint64_t)(rapl.joules[socket][type] / ENERGY_UNIT);
    return 0;
}

static int hand_out(int cpu, PowerType type, uint32_t *field)
{
    uint64_t ticks;
    int status = read_energy(cpu, type, &ticks);
    if (status < 0)
        return status;
    struct handed_out *entry = KEYED_ELEMENT(&handed.fields, field, handed.items, handed.count);
    if (!entry)
        return -ENOMEM;
    *entry = (struct handed_out){(int)type, ticks};
    *field = (uint32_t)ticks;
    return 0;
}

static bool stands_for(const struct handed_out *entry, int domain, uint32_t reading)
{
    return entry->domain == domain && (uint32_t)entry->ticks == reading;
}

/* A program may have copied the field; then its value finds the item. NULL if there is none. */
static const struct handed_out *find_handed_out(int domain, const uint32_t *field)
{
    long number = keyset_find(&handed.fields, &field, sizeof field);
    if (number >= 0 && stands_for(&handed.items[number], domain, *field))
        return &handed.items[number];
    for (size_t i = handed.count; i-- > 0;)
        if (stands_for(&handed.items[i], domain, *field))
            return &handed.items[i];
    return NULL;
}

int power_start(PowerData_t data, int cpuId, PowerType type)
{
    int status = hand_out(cpuId, type, &data->before);
    data->after = data->before;
    data->domain = status < 0 ? -1 : (int)type;
    return status;
}

int power_stop(PowerData_t data, int cpuId, PowerType type)
{
    int status = data->domain == (int)type ? hand_out(cpuId, type, &data->after) : -EINVAL;
    if (status < 0)
        data->domain = -1;
    return status;
}

double power_printEnergy(const PowerData *data)
{
    const struct handed_out *before = find_handed_out(data->domain, &data->before);
    const struct handed_out *after = find_handed_out(data->domain, &data->after);
    uint64_t ticks = before && after && after->ticks >= before->ticks
                         ? after->ticks - before->ticks
                         : (uint32_t)(data->after - data->before);
    return (double)ticks * power_getEnergyUnit(data->domain);
}

int power_read(int cpuId, uint64_t reg, uint32_t *data)
{
    /* Intel's five, then AMD's for the package. */
    static const uint64_t registers[] = {0x611, 0x639, 0x641, 0x619, 0x64d, 0xc001029b};
    for (size_t i = 0; i < ARRAY_LENGTH(registers); i++)
        if (registers[i] == reg)
            return hand_out(cpuId, i % NUM_POWER_DOMAINS, data);
    return -EINVAL;
}

int power_limitGet(int cpuId, PowerType domain, double *power, double *time)
{
    int socket = find_socket(cpuId, domain);
    if (socket < 0)
        return socket;
    *power = zone_figure(socket, domain, "constraint_0_power_limit_uw");
    *time = zone_figure(socket, domain, "constraint_0_time_window_us");
    return isnan(*power) ? -ENODEV : 0;
}

int power_limitState(int cpuId, PowerType domain)
{
    int socket = find_socket(cpuId, domain);
    if (socket < 0)
        return socket;
    double enabled = zone_figure(socket, domain, "enabled");
    return isnan(enabled) ? -ENODEV : enabled != 0;
}
