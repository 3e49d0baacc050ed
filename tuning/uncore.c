#include "tuning/uncore.h"

#include "base/sysfs.h"
#include "base/text.h"
#include "tuning/cpufreq.h"
#include "tuning/knob.h"

#include <errno.h>
#include <stdio.h>

#define UNCORE_FOLDER CPU_FOLDER "/intel_uncore_frequency"

enum { STEP_KHZ = 100000 };

static const char *const FILES[] = {[UNCORE_CURRENT] = "current_freq_khz",
                                    [UNCORE_MIN] = "min_freq_khz",
                                    [UNCORE_MAX] = "max_freq_khz"};
static const char *const INITIAL_FILES[] = {
    [UNCORE_MIN] = "initial_min_freq_khz", [UNCORE_MAX] = "initial_max_freq_khz"};

static void find_folders(struct uncore *uncore)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    long long package, owner;
    char start[48];
    if (sysfs_read_integer(&package, CPU_FOLDER "/cpu%d/topology/physical_package_id",
                           uncore->cpu) < 0)
        return;
    snprintf(start, sizeof start, "package_%02lld_die_", package);
    sysfs_list(&names, UNCORE_FOLDER);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (text_starts_with(name, start))
            strlist_addf(&uncore->dies, UNCORE_FOLDER "/%s", name);
        else if (sysfs_read_integer(&owner, UNCORE_FOLDER "/%s/package_id", name) == 0 &&
                 owner == package)
            strlist_addf(&uncore->domains, UNCORE_FOLDER "/%s", name);
    }
    if (!uncore->dies.count)
        strlist_extend(&uncore->dies, &uncore->domains);
}

int uncore_open(struct uncore *uncore, const struct topology *topology, int socket,
                struct error *err)
{
    size_t first = 0;
    while (first < topology->cpu_count && topology->cpus[first].socket != socket)
        first++;
    if (first == topology->cpu_count)
        return error_set(err, "there is no socket %d", socket);
    *uncore = (struct uncore){socket, topology->cpus[first].id};
    find_folders(uncore);
    if (uncore->dies.failed || uncore->domains.failed)
        return error_no_memory(err);
    if (uncore->dies.count)
        return 0;
    error_format(err, 0,
                 "socket %d has no uncore control; on an Intel server, try: sudo modprobe "
                 "intel_uncore_frequency",
                 socket);
    err->code = ENODEV;
    return -1;
}

void uncore_clear(struct uncore *uncore)
{
    strlist_clear(&uncore->dies);
    strlist_clear(&uncore->domains);
}

static long read_clock(const char *folder, const char *file, struct error *err)
{
    long long khz;
    if (sysfs_read_integer(&khz, "%s/%s", folder, file) < 0)
        return error_system(err, errno, "cannot read %s/%s", folder, file);
    return (long)khz;
}

static long widest(const struct uncore *uncore, const char *const *files, enum uncore_clock which,
                   struct error *err)
{
    long found = -1;
    for (size_t i = 0; i < uncore->dies.count; i++) {
        long khz = read_clock(uncore->dies.items[i], files[which], err);
        if (khz < 0)
            return -1;
        if (i == 0 || (which == UNCORE_MIN ? khz < found : khz > found))
            found = khz;
    }
    return found;
}

long uncore_clock(const struct uncore *uncore, enum uncore_clock which, struct error *err)
{
    if (which != UNCORE_CURRENT)
        return widest(uncore, FILES, which, err);
    const struct strlist *folders = uncore->domains.count ? &uncore->domains : &uncore->dies;
    return read_clock(folders->items[0], FILES[which], err);
}

long uncore_initial(const struct uncore *uncore, enum uncore_clock which, struct error *err)
{
    return widest(uncore, INITIAL_FILES, which, err);
}

/* The firmware may have started with less than the hardware can do, so the cores' range counts. */
static int check_range(const struct uncore *uncore, long khz, struct error *err)
{
    long lowest = uncore_initial(uncore, UNCORE_MIN, err);
    long highest = lowest < 0 ? -1 : uncore_initial(uncore, UNCORE_MAX, err);
    if (highest < 0)
        return -1;
    if (khz == UNCORE_INITIAL)
        return 0;
    long core_lowest = cpufreq_clock(uncore->cpu, CPUFREQ_LOWEST, err);
    long core_highest = cpufreq_clock(uncore->cpu, CPUFREQ_HIGHEST, err);
    lowest = core_lowest > 0 && core_lowest < lowest ? core_lowest : lowest;
    highest = core_highest > highest ? core_highest : highest;
    if (khz < lowest || khz > highest || khz % STEP_KHZ)
        return error_set(err, "the uncore of socket %d takes %s to %s GHz in steps of 0.1, not %s",
                         uncore->socket, GIGAHERTZ(lowest), GIGAHERTZ(highest), GIGAHERTZ(khz));
    return 0;
}

int uncore_check_limit(const struct uncore *uncore, enum uncore_clock which, long khz,
                       struct error *err)
{
    int status = check_range(uncore, khz, err);
    for (size_t i = 0; status == 0 && i < uncore->dies.count; i++)
        status = knob_check(uncore->dies.items[i], FILES[which], err);
    return status;
}

int uncore_set_limit(const struct uncore *uncore, enum uncore_clock which, long khz,
                     struct error *err)
{
    for (size_t i = 0; i < uncore->dies.count; i++) {
        const char *folder = uncore->dies.items[i];
        long own = khz == UNCORE_INITIAL ? read_clock(folder, INITIAL_FILES[which], err) : khz;
        if (own < 0 || knob_write_number(folder, FILES[which], own, err) < 0)
            return -1;
    }
    return 0;
}
