/* How one event is programmed on one PMU. Plain data: it can be copied to another process. */
#ifndef PERFCTR_EVENTS_ENCODING_H
#define PERFCTR_EVENTS_ENCODING_H

#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum { ENCODING_MAX_CPUS = 4096, ENCODING_PMU_SIZE = 48 };

typedef cpu_set_t cpu_mask[ENCODING_MAX_CPUS / CPU_SETSIZE];

/* What one count belongs to. All but the first are shared: they have no per-task mode. */
enum event_scope { EVENT_THREAD, EVENT_CORE, EVENT_LLC, EVENT_SOCKET };

enum encoding_flag {
    /* Top-down slots. It must lead the group that holds the ENCODING_TOPDOWN events of its PMU. */
    ENCODING_SLOTS = 1,
    /* A kind of slots, which the processor keeps as a share and the kernel reports as a count. */
    ENCODING_TOPDOWN = 2,
    ENCODING_SNAPSHOT = 4,    /* a gauge: report the reading, not a difference */
    ENCODING_ENERGY = 8,      /* joules, once scaled; it ticks about once a millisecond */
    ENCODING_POWERCAP = 16,   /* no perf event: `pmu` names a zone, and it wraps at `config` */
    ENCODING_ANY_THREAD = 32, /* it also counts the core's other hardware thread */
};

struct event_encoding {
    char pmu[ENCODING_PMU_SIZE]; /* the kernel's name: "cpu", "software", "uncore_imc_3" */
    uint32_t type;
    uint32_t flags;
    uint64_t config, config1, config2;
    bool exclude_user, exclude_kernel;
    uint8_t topdown_kind; /* of ENCODING_TOPDOWN: which byte of the processor's shares it is */
    uint8_t capacity;     /* of a shared PMU: its number of counters, or 0 if unknown */
    double scale;         /* a count times this is the value to report */
    /*
     * Of a per-thread event: the CPUs that the PMU serves, which is all but on hybrid processors.
     * Of a shared event: the PMU's cpumask. Open it once on each of these CPUs, and add the count
     * to the unit (of the event's scope) that holds that CPU.
     */
    uint64_t cpus[ENCODING_MAX_CPUS / 64];
};

static inline bool encoding_has_cpu(const struct event_encoding *encoding, int cpu)
{
    return cpu >= 0 && cpu < ENCODING_MAX_CPUS && encoding->cpus[cpu / 64] >> cpu % 64 & 1;
}

/* CPU time in nanoseconds, before `scale`. A thread can have it without a system call. */
static inline bool encoding_is_task_clock(const struct event_encoding *encoding)
{
    return encoding->type == PERF_TYPE_SOFTWARE && encoding->config == PERF_COUNT_SW_TASK_CLOCK;
}

/* What to count. The caller adds how: disabled, inherit, read_format and so on. */
static inline struct perf_event_attr encoding_attr(const struct event_encoding *encoding)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = encoding->type,
        .config = encoding->config,
        .config1 = encoding->config1,
        .config2 = encoding->config2,
        .exclude_user = encoding->exclude_user,
        .exclude_kernel = encoding->exclude_kernel,
        .exclude_hv = encoding->exclude_user || encoding->exclude_kernel,
    };
}

#endif
