/* How long to wait for a collector of samples. It allocates nothing, and is safe in a handler. */
#ifndef RESULT_LIVE_PATIENCE_H
#define RESULT_LIVE_PATIENCE_H

#include "base/clock.h"

#include <stdbool.h>
#include <sys/types.h>

/* Starts zeroed. */
struct patience {
    double began, last_progress;
    uint64_t cpu_time;
};

struct patience_limits {
    double working_seconds, idle_seconds;
};

/* A collector that starts loads its libraries, and may wait for a slow file system. */
static const struct patience_limits PATIENCE_FOR_START = {600, 20}, PATIENCE_FOR_ANSWER = {20, 2};

/* It is long while the collector works, and short if that is stopped, dead or out of sight. */
static inline bool patience_lasts(struct patience *patience, pid_t collector,
                                  struct patience_limits limits)
{
    double now = clock_seconds();
    clockid_t clock;
    uint64_t cpu_time = clock_getcpuclockid(collector, &clock) == 0 ? clock_nanoseconds(clock) : 0;
    if (!patience->began)
        *patience = (struct patience){now, now, cpu_time};
    if (cpu_time > patience->cpu_time)
        *patience = (struct patience){patience->began, now, cpu_time};
    return now - patience->began < limits.working_seconds &&
           now - patience->last_progress < limits.idle_seconds;
}

#endif
