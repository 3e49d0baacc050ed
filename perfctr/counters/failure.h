/* Why the kernel refused a counter, and what cures it. */
#ifndef PERFCTR_COUNTERS_FAILURE_H
#define PERFCTR_COUNTERS_FAILURE_H

#include "perfctr/events/encoding.h"

/* What a counter may see. Each is the highest perf_event_paranoid that lets any user have it. */
enum counter_access { COUNTER_ACCESS_CPUS, COUNTER_ACCESS_KERNEL, COUNTER_ACCESS_USER };

enum { COUNTER_FAILURE_SIZE = 320 };

/* `whole_cpu`: the event is shared, or counts everything on a CPU. */
static inline enum counter_access counter_access_of(const struct event_encoding *encoding,
                                                    bool whole_cpu)
{
    if (whole_cpu || encoding->flags & ENCODING_ANY_THREAD)
        return COUNTER_ACCESS_CPUS;
    return encoding->exclude_kernel ? COUNTER_ACCESS_USER : COUNTER_ACCESS_KERNEL;
}

/* The cause and cure for the errno value `failure`. Events with one cause get the same text. */
void counter_failure_text(char text[static COUNTER_FAILURE_SIZE], int failure,
                          enum counter_access access);

#endif
