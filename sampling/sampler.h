/* Sampling, inside the measured process: it starts the collector and logs its timers for it. */
#ifndef SAMPLING_SAMPLER_H
#define SAMPLING_SAMPLER_H

#include "runtime/core/private.h"
#include "sampling/channel.h"

/* It must see every timed start and stop. */
corescope_observer sampler_observe;

/* Samples this process and those that it forks. Call it once the profiler has begun. */
void sampler_start(const struct sampling_request *wanted);

#endif
