#include "tuning/temperature.h"

#include "base/sysfs.h"
#include "tuning/knob.h"

#include <stdio.h>
#include <string.h>

#define HWMON_FOLDER "/sys/class/hwmon"

static bool has_driver(const char *device, const char *driver)
{
    char name[32];
    return sysfs_read(name, sizeof name, HWMON_FOLDER "/%s/name", device) == 0 &&
           strcmp(name, driver) == 0;
}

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

bool temperature_of_core(int cpu, long long *reading)
{
    SCOPED(strlist_clear) struct strlist devices = {0};
    sysfs_list(&devices, HWMON_FOLDER);
    for (size_t i = 0; i < devices.count; i++)
        if (has_driver(devices.items[i], "coretemp") &&
            read_cpu_sensor(devices.items[i], cpu, "Package id", "physical_package_id", reading) &&
            read_cpu_sensor(devices.items[i], cpu, "Core", "core_id", reading))
            return true;
    return false;
}

/* The devices are in the order of the sockets. */
bool temperature_of_socket(int socket, long long *reading)
{
    SCOPED(strlist_clear) struct strlist devices = {0};
    sysfs_list(&devices, HWMON_FOLDER);
    for (size_t i = 0; i < devices.count; i++)
        if (has_driver(devices.items[i], "k10temp") && socket-- == 0)
            return read_sensor(devices.items[i], "Tdie", reading) ||
                   read_sensor(devices.items[i], "Tctl", reading);
    return false;
}

int temperature_missing(struct error *err)
{
    return error_set(err, "no temperature can be read: " HWMON_FOLDER " has no sensor of the "
                          "processor; on real hardware, try: sudo modprobe coretemp (or k10temp)");
}
