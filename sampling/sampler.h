/* Sampling, inside the measured process: it starts the collector and logs its timers for it. */
#ifndef SAMPLING_SAMPLER_H
#define SAMPLING_SAMPLER_H

#include "runtime/core/private.h"
#include "sampling/channel.h"

/* It must see every timed start and stop. */
corescope_observer sampler_observe;

/* A profiler_listener. It waits until all samples so far are beside the record. */
void sampler_catch_up(enum live_ending ending, bool is_final);

/* Samples this process and those that it forks. Call it once the profiler has begun. */
void sampler_start(const struct sampling_request *wanted);

bool sampler_is_on(void);

/* Call it in a thread, as early as may be. `is_newborn` says that it has only just started. */
void sampler_meet_thread(bool is_newborn);

#endif
