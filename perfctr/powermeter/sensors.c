#include "perfctr/powermeter/sensors.h"

#include "base/sysfs.h"
#include "perfctr/counters/powercap.h"
#include "topology/readings.h"
#include "tuning/cpufreq.h"
#include "tuning/temperature.h"

#include <stdlib.h>
#include <string.h>

static void write_clock(const char *label, int cpu, enum cpufreq_clock which, FILE *out)
{
    long kilohertz = cpufreq_clock(cpu, which, &(struct error){0});
    if (kilohertz >= 0)
        fprintf(out, "%s:\t%.2f MHz\n", label, (double)kilohertz / 1e3);
    else
        fprintf(out, "%s:\t-\n", label);
}

static const char *turbo_mode(int cpu)
{
    int state = cpufreq_turbo(cpu, &(struct error){0});
    return state < 0 ? "-" : state ? "on" : "off";
}

static void write_constraints(const struct powercap_zone *zone, FILE *out)
{
    char name[32];
    long long value;
    for (int n = 0; sysfs_read(name, sizeof name, POWERCAP_FOLDER "/%s/constraint_%d_name",
                               zone->name, n) == 0;
         n++) {
#define READ_CONSTRAINT(file)                                                                      \
    (sysfs_read_integer(&value, POWERCAP_FOLDER "/%s/constraint_%d_" file, zone->name, n) == 0 &&  \
     value > 0)
        /* The driver gives the thermal design power as the first constraint's maximum. */
        if (READ_CONSTRAINT("max_power_uw"))
            fprintf(out, "%s Power: %g Watt\n", n == 0 ? "Thermal Spec" : "Maximum",
                    (double)value / 1e6);
        if (READ_CONSTRAINT("power_limit_uw"))
            fprintf(out, "Power Limit (%s): %g Watt\n", name, (double)value / 1e6);
        if (READ_CONSTRAINT("time_window_us"))
            fprintf(out, "Time Window (%s): %lld micro sec\n", name, value);
#undef READ_CONSTRAINT
    }
}

static const char *domain_label(const char *domain)
{
    static const char *const LABELS[][2] = {{"package", "PKG"},   {"core", "PP0"},
                                            {"uncore", "PP1"},    {"dram", "DRAM"},
                                            {"psys", "PLATFORM"}, {NULL}};
    size_t i = 0;
    while (LABELS[i][0] && strcmp(LABELS[i][0], domain) != 0)
        i++;
    return LABELS[i][0] ? LABELS[i][1] : domain;
}

int sensors_write_limits(const struct topology *topology, const struct cpulist *sockets, FILE *out,
                         struct strlist *notes, struct error *err)
{
    struct powercap_zone *zones;
    size_t count;
    if (powercap_list(&zones, &count, err) < 0)
        return -1;
    double hertz = topology_clock_hz(topology);
    if (hertz > 0)
        fprintf(out, "Base clock:\t%.2f MHz\n", hertz / 1e6);
    else
        fputs("Base clock:\t-\n", out);
    write_clock("Minimal clock", topology->cpus->id, CPUFREQ_LOWEST, out);
    write_clock("Maximal clock", topology->cpus->id, CPUFREQ_HIGHEST, out);
    fprintf(out, "Turbo mode:\t%s\n", turbo_mode(topology->cpus->id));
    for (size_t i = 0; i < count; i++) {
        if (cpulist_find(sockets, zones[i].socket) < 0)
            continue;
        fprintf(out, "\nInfo for RAPL domain %s:\nSocket: %d\n", domain_label(zones[i].domain),
                zones[i].socket);
        write_constraints(&zones[i], out);
    }
    if (count == 0)
        strlist_add(notes, "the power limits are not known: " POWERCAP_FOLDER " has no RAPL zone; "
                           "on real hardware, try: sudo modprobe intel_rapl_msr");
    free(zones);
    return 0;
}

static void write_temperature(long long reading, bool fahrenheit, FILE *out)
{
    double celsius = (double)reading / 1e3;
    fprintf(out, "%g %c\n", fahrenheit ? celsius * 9 / 5 + 32 : celsius, fahrenheit ? 'F' : 'C');
}

int sensors_write_temperatures(const struct topology *topology, const struct cpulist *sockets,
                               bool fahrenheit, FILE *out, struct error *err)
{
    long long reading;
    size_t lines = 0;
    fputs("Current HW thread temperatures:\n", out);
    for (size_t i = 0; i < topology->cpu_count; i++) {
        const struct cpu *cpu = &topology->cpus[i];
        if (cpulist_find(sockets, cpu->socket) >= 0 && temperature_of_core(cpu->id, &reading)) {
            fprintf(out, "Socket %d HWThread %d: ", cpu->socket, cpu->id);
            write_temperature(reading, fahrenheit, out);
            lines++;
        }
    }
    for (int socket = 0; (size_t)socket < topology->socket_count; socket++) {
        if (cpulist_find(sockets, socket) >= 0 && temperature_of_socket(socket, &reading)) {
            fprintf(out, "Socket %d: ", socket);
            write_temperature(reading, fahrenheit, out);
            lines++;
        }
    }
    return lines > 0 ? 0 : temperature_missing(err);
}
