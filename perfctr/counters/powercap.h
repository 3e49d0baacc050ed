/* The kernel's powercap files: the second source of RAPL energy. */
#ifndef PERFCTR_COUNTERS_POWERCAP_H
#define PERFCTR_COUNTERS_POWERCAP_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

#define POWERCAP_FOLDER "/sys/class/powercap"

/* Read a zone at least this often, and no wrap of its counter is lost. */
#define POWERCAP_POLL_SECONDS 0.1

struct powercap_zone {
    char name[48];   /* its folder: "intel-rapl:0:1" */
    char domain[16]; /* "package", "core", "uncore", "dram" or "psys" */
    int socket;      /* dense, from 0 */
    uint64_t range;  /* where the counter wraps, in microjoules */
};

/* All zones, readable or not, to be freed. A machine without any gives 0 of them. */
int powercap_list(struct powercap_zone **zones, size_t *count, struct error *err);

/* The zone's counter. Returns 0 or an errno value. */
int powercap_read(const char *zone, uint64_t *microjoules);

#endif
