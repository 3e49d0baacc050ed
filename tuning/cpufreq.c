#include "tuning/cpufreq.h"

#include "base/sysfs.h"
#include "base/text.h"
#include "tuning/knob.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const char *const CLOCK_FILES[] = {
    [CPUFREQ_CURRENT] = "scaling_cur_freq", [CPUFREQ_MIN] = "scaling_min_freq",
    [CPUFREQ_MAX] = "scaling_max_freq",     [CPUFREQ_LOWEST] = "cpuinfo_min_freq",
    [CPUFREQ_HIGHEST] = "cpuinfo_max_freq",
};

static const char *const TEXT_FILES[] = {
    [CPUFREQ_GOVERNOR] = "scaling_governor",
    [CPUFREQ_GOVERNORS] = "scaling_available_governors",
    [CPUFREQ_STEPS] = "scaling_available_frequencies",
};

enum { FOLDER_SIZE = 64 };

#define FOLDER(cpu) folder_of(cpu, (char[FOLDER_SIZE]){0})
static const char *folder_of(int cpu, char folder[static FOLDER_SIZE])
{
    snprintf(folder, FOLDER_SIZE, CPU_FOLDER "/cpu%d/cpufreq", cpu);
    return folder;
}

int cpufreq_check(int cpu, struct error *err)
{
    char path[PATH_MAX];
    if (sysfs_path(path, "%s", FOLDER(cpu)) == 0 && access(path, F_OK) == 0)
        return 0;
    error_format(err, 0,
                 "CPU %d has no cpufreq driver; a virtual machine has none, and on real hardware "
                 "the BIOS setup must leave the clocks to the operating system",
                 cpu);
    err->code = ENODEV;
    return -1;
}

static int cannot_read(int cpu, const char *file, struct error *err)
{
    int cause = errno;
    return cpufreq_check(cpu, err) < 0
               ? -1
               : error_system(err, cause, "cannot read %s/%s", FOLDER(cpu), file);
}

long cpufreq_clock(int cpu, enum cpufreq_clock which, struct error *err)
{
    long long khz;
    if (sysfs_read_integer(&khz, "%s/%s", FOLDER(cpu), CLOCK_FILES[which]) < 0)
        return cannot_read(cpu, CLOCK_FILES[which], err);
    return (long)khz;
}

long cpufreq_base(int cpu)
{
    long long clock;
    if (sysfs_read_integer(&clock, "%s/base_frequency", FOLDER(cpu)) == 0)
        return (long)clock;
    if (sysfs_read_integer(&clock, CPU_FOLDER "/cpu%d/acpi_cppc/nominal_freq", cpu) == 0)
        return (long)clock * 1000;
    return 0;
}

int cpufreq_text(int cpu, enum cpufreq_text which, char text[static CPUFREQ_TEXT_SIZE],
                 struct error *err)
{
    if (sysfs_read(text, CPUFREQ_TEXT_SIZE, "%s/%s", FOLDER(cpu), TEXT_FILES[which]) < 0)
        return cannot_read(cpu, TEXT_FILES[which], err);
    text_trim(text);
    return 0;
}

int cpufreq_check_governor(int cpu, const char *governor, struct error *err)
{
    char known[CPUFREQ_TEXT_SIZE];
    if (cpufreq_text(cpu, CPUFREQ_GOVERNORS, known, err) < 0)
        return -1;
    if (!text_has_word(known, " ", governor))
        return error_set(err, "CPU %d has no governor '%.80s'; it has: %.500s", cpu, governor,
                         known);
    return knob_check(FOLDER(cpu), TEXT_FILES[CPUFREQ_GOVERNOR], err);
}

int cpufreq_set_governor(int cpu, const char *governor, struct error *err)
{
    return knob_write(FOLDER(cpu), TEXT_FILES[CPUFREQ_GOVERNOR], governor, err);
}

int cpufreq_check_range(int cpu, long khz, struct error *err)
{
    long lowest = cpufreq_clock(cpu, CPUFREQ_LOWEST, err);
    long highest = lowest < 0 ? -1 : cpufreq_clock(cpu, CPUFREQ_HIGHEST, err);
    if (highest < 0)
        return -1;
    if (khz < lowest || khz > highest)
        return error_set(err, "CPU %d runs at %s to %s GHz, not at %s", cpu, GIGAHERTZ(lowest),
                         GIGAHERTZ(highest), GIGAHERTZ(khz));
    return 0;
}

int cpufreq_check_limit(int cpu, enum cpufreq_clock which, struct error *err)
{
    return knob_check(FOLDER(cpu), CLOCK_FILES[which], err);
}

int cpufreq_set_limit(int cpu, enum cpufreq_clock which, long khz, struct error *err)
{
    return knob_write_number(FOLDER(cpu), CLOCK_FILES[which], khz, err);
}

long cpufreq_await_limit(int cpu, enum cpufreq_clock which, long khz, int *patience)
{
    struct error err;
    long found;
    for (; (found = cpufreq_clock(cpu, which, &err)) != khz && *patience > 0; --*patience)
        usleep(1000);
    return found;
}

struct turbo_switch {
    char folder[FOLDER_SIZE];
    const char *file;
    bool is_inverted, is_shared;
    bool is_on;
};

static bool read_switch(struct turbo_switch *turbo)
{
    long long value;
    if (sysfs_read_integer(&value, "%s/%s", turbo->folder, turbo->file) < 0)
        return false;
    turbo->is_on = (value != 0) != turbo->is_inverted;
    return true;
}

/* A CPU's own switch, where there is one, works only while that of the node is on. */
static int find_switch(int cpu, struct turbo_switch *turbo, struct error *err)
{
    struct turbo_switch own = {.file = "boost"};
    *turbo = (struct turbo_switch){CPU_FOLDER "/intel_pstate", "no_turbo", true, true};
    if (read_switch(turbo))
        return 0;
    *turbo = (struct turbo_switch){CPU_FOLDER "/cpufreq", "boost", false, true};
    bool has_shared = read_switch(turbo);
    folder_of(cpu, own.folder);
    if ((!has_shared || turbo->is_on) && read_switch(&own))
        *turbo = own;
    else if (!has_shared) {
        error_format(err, 0, "the kernel has no turbo switch for CPU %d; see the BIOS setup", cpu);
        err->code = ENODEV;
        return -1;
    }
    return 0;
}

int cpufreq_turbo(int cpu, struct error *err)
{
    struct turbo_switch turbo;
    return find_switch(cpu, &turbo, err) < 0 ? -1 : turbo.is_on;
}

int cpufreq_check_turbo(int cpu, bool on, struct error *err)
{
    struct turbo_switch turbo;
    if (find_switch(cpu, &turbo, err) < 0)
        return -1;
    return turbo.is_on == on ? 0 : knob_check(turbo.folder, turbo.file, err);
}

int cpufreq_set_turbo(int cpu, bool on, struct error *err)
{
    struct turbo_switch turbo;
    if (find_switch(cpu, &turbo, err) < 0)
        return -1;
    /* Where the firmware has turbo off, the driver refuses even a write that changes nothing. */
    if (turbo.is_on == on)
        return 0;
    if (knob_write_number(turbo.folder, turbo.file, on != turbo.is_inverted, err) < 0)
        return -1;
    return turbo.is_shared;
}
