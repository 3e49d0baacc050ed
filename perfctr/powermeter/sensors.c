#include "perfctr/powermeter/sensors.h"

#include "base/sysfs.h"
#include "perfctr/counters/powercap.h"
#include "topology/readings.h"

#include <stdlib.h>
#include <string.h>

#define CPU_FOLDER "/sys/devices/system/cpu"
#define HWMON_FOLDER "/sys/class/hwmon"

static void write_clock(const char *label, int cpu, const char *file, FILE *out)
{
    long long kilohertz;
    if (sysfs_read_integer(&kilohertz, CPU_FOLDER "/cpu%d/cpufreq/%s", cpu, file) == 0)
        fprintf(out, "%s:\t%.2f MHz\n", label, (double)kilohertz / 1e3);
    else
        fprintf(out, "%s:\t-\n", label);
}

static const char *turbo_mode(void)
{
    long long value;
    if (sysfs_read_integer(&value, CPU_FOLDER "/intel_pstate/no_turbo") == 0)
        return value ? "off" : "on";
    if (sysfs_read_integer(&value, CPU_FOLDER "/cpufreq/boost") == 0)
        return value ? "on" : "off";
    return "-";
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
    write_clock("Minimal clock", topology->cpus->id, "cpuinfo_min_freq", out);
    write_clock("Maximal clock", topology->cpus->id, "cpuinfo_max_freq", out);
    fprintf(out, "Turbo mode:\t%s\n", turbo_mode());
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

struct thermometer {
    const struct topology *topology;
    const struct cpulist *sockets;
    bool fahrenheit;
    FILE *out;
    size_t lines;
};

/* The reading, in thousandths of a degree, of the device's sensor with that label. */
static bool read_sensor(const char *device, const char *label, long long *reading)
{
    static const char SUFFIX[] = "_label";
    SCOPED(strlist_clear) struct strlist files = {0};
    bool found = false;
    sysfs_list(&files, HWMON_FOLDER "/%s", device);
    for (size_t i = 0; i < files.count && !found; i++) {
        char text[32];
        const char *file = files.items[i], *suffix = strstr(file, SUFFIX);
        found = suffix && sysfs_read(text, sizeof text, HWMON_FOLDER "/%s/%s", device, file) == 0 &&
                strcmp(text, label) == 0 &&
                sysfs_read_integer(reading, HWMON_FOLDER "/%s/%.*s_input", device,
                                   (int)(suffix - file), file) == 0;
    }
    return found;
}

static void write_temperature(struct thermometer *thermometer, long long reading)
{
    double celsius = (double)reading / 1e3;
    fprintf(thermometer->out, "%g %c\n", thermometer->fahrenheit ? celsius * 9 / 5 + 32 : celsius,
            thermometer->fahrenheit ? 'F' : 'C');
    thermometer->lines++;
}

/* Whether the device has a sensor named `kind` and the number in that topology file of the CPU. */
static bool read_cpu_sensor(const char *device, int cpu, const char *kind, const char *file,
                            long long *reading)
{
    long long number;
    char label[48];
    if (sysfs_read_integer(&number, CPU_FOLDER "/cpu%d/topology/%s", cpu, file) < 0)
        return false;
    snprintf(label, sizeof label, "%s %lld", kind, number);
    return read_sensor(device, label, reading);
}

/* Intel's driver has a device for each socket, with a sensor for each core. */
static void write_cores(struct thermometer *thermometer, const char *device)
{
    const struct topology *topology = thermometer->topology;
    for (const struct cpu *cpu = topology->cpus; cpu < topology->cpus + topology->cpu_count;
         cpu++) {
        long long reading;
        if (cpulist_find(thermometer->sockets, cpu->socket) >= 0 &&
            read_cpu_sensor(device, cpu->id, "Package id", "physical_package_id", &reading) &&
            read_cpu_sensor(device, cpu->id, "Core", "core_id", &reading)) {
            fprintf(thermometer->out, "Socket %d HWThread %d: ", cpu->socket, cpu->id);
            write_temperature(thermometer, reading);
        }
    }
}

/* AMD's has a device for each socket, in their order, and knows no cores. */
static void write_socket(struct thermometer *thermometer, const char *device, int socket)
{
    long long reading;
    if (cpulist_find(thermometer->sockets, socket) >= 0 &&
        (read_sensor(device, "Tdie", &reading) || read_sensor(device, "Tctl", &reading))) {
        fprintf(thermometer->out, "Socket %d: ", socket);
        write_temperature(thermometer, reading);
    }
}

int sensors_write_temperatures(const struct topology *topology, const struct cpulist *sockets,
                               bool fahrenheit, FILE *out, struct error *err)
{
    struct thermometer thermometer = {topology, sockets, fahrenheit, out};
    SCOPED(strlist_clear) struct strlist devices = {0};
    int socket = 0;
    fputs("Current HW thread temperatures:\n", out);
    sysfs_list(&devices, HWMON_FOLDER);
    for (size_t i = 0; i < devices.count; i++) {
        char driver[32] = "";
        sysfs_read(driver, sizeof driver, HWMON_FOLDER "/%s/name", devices.items[i]);
        if (strcmp(driver, "coretemp") == 0)
            write_cores(&thermometer, devices.items[i]);
        else if (strcmp(driver, "k10temp") == 0)
            write_socket(&thermometer, devices.items[i], socket++);
    }
    if (thermometer.lines > 0)
        return 0;
    return error_set(err, "no temperature can be read: " HWMON_FOLDER " has no sensor of the "
                          "processor; on real hardware, try: sudo modprobe coretemp (or k10temp)");
}
