#include "perfctr/counters/powercap.h"

#include "base/array.h"
#include "base/sysfs.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* AMD's driver has this name too. "intel-rapl-mmio" repeats the same counters. */
static const char ZONE_PREFIX[] = "intel-rapl:";
static const char PACKAGE_PREFIX[] = "package-";

/* A zone's name is "package-1" or "package-1-die-0". Its subzones follow it in the listing. */
static bool describe(struct powercap_zone *zone, const char *name, int *socket)
{
    char label[32];
    long long range;
    if (!text_starts_with(name, ZONE_PREFIX) ||
        sysfs_read(label, sizeof label, POWERCAP_FOLDER "/%s/name", name) < 0)
        return false;
    if (text_starts_with(label, PACKAGE_PREFIX))
        *socket = (int)strtol(label + strlen(PACKAGE_PREFIX), NULL, 10);
    if (sysfs_read_integer(&range, POWERCAP_FOLDER "/%s/max_energy_range_uj", name) < 0)
        return false;
    /* The platform's energy covers all sockets, and counts for the first. */
    *zone = (struct powercap_zone){.socket = strcmp(label, "psys") == 0 ? 0 : *socket,
                                   .range = (uint64_t)range};
    snprintf(zone->name, sizeof zone->name, "%s", name);
    snprintf(zone->domain, sizeof zone->domain, "%.*s", (int)strcspn(label, "-"), label);
    return true;
}

int powercap_list(struct powercap_zone **zones, size_t *count, struct error *err)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    int socket = 0;
    *zones = NULL;
    *count = 0;
    sysfs_list(&names, POWERCAP_FOLDER);
    bool failed = names.failed;
    for (size_t i = 0; i < names.count && !failed; i++) {
        struct powercap_zone zone;
        failed = describe(&zone, names.items[i], &socket) && ARRAY_PUSH(*zones, *count, zone) < 0;
    }
    if (!failed)
        return 0;
    free(*zones);
    *zones = NULL;
    return error_no_memory(err);
}

int powercap_read(const char *zone, uint64_t *microjoules)
{
    long long reading;
    if (sysfs_read_integer(&reading, POWERCAP_FOLDER "/%s/energy_uj", zone) < 0)
        return errno;
    *microjoules = (uint64_t)reading;
    return 0;
}
