/* The clock of all readings, and its rate. */
#ifndef RUNTIME_CORE_TIMEBASE_H
#define RUNTIME_CORE_TIMEBASE_H

#include "runtime/core/ticks.h"

#include <stdbool.h>

/* Whether ticks_read() keeps time on this machine. If not, ticks are nanoseconds. */
extern bool timebase_uses_counter __attribute__((visibility("hidden")));

void timebase_start(void);

/* Measured against the system's clock since timebase_start(): the later, the more exact. */
double timebase_seconds_per_tick(void);

static inline uint64_t timebase_now(void)
{
    return timebase_uses_counter ? ticks_read() : clock_nanoseconds(CLOCK_MONOTONIC);
}

#endif
