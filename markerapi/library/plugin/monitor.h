/* The monitor: the CPUs and groups that perfmon_init() and perfmon_addEventSet() have set up. */
#ifndef MARKERAPI_LIBRARY_PLUGIN_MONITOR_H
#define MARKERAPI_LIBRARY_PLUGIN_MONITOR_H

#include "markerapi/library/plugin/host.h"
#include "perfctr/whole/set.h"

/* Each of these has a row's values for each thread, thread after thread. */
enum period {
    PERIOD_TOTAL,
    PERIOD_LAST,
    PERIOD_OPEN, /* read since the thread's last interval ended, along with other threads */
    PERIOD_COUNT,
};

struct monitor_group {
    struct event_set *events;
    int32_t number;               /* in the host's result */
    struct counter_set *counters; /* NULL until it is set up */
    struct value *values[PERIOD_COUNT];
    struct value *metrics[PERIOD_OPEN]; /* evaluated on demand; NULL when out of date */
    double last_seconds;
};

struct monitor {
    const struct library_host *host;
    struct cpulist cpus;
    struct monitor_group *groups;
    size_t group_count;
    int active; /* -1 until a group is set up */
    bool running;
    bool of_markers; /* it was taken from the LIKWID_* variables */
};

/* Without perfmon_init(), the monitor that the markers' variables describe; else NULL. */
struct monitor *monitor_get(void);

/* NULL for a wrong index. */
struct monitor_group *monitor_group(int index);

/* How many values a group has for each thread. */
static inline size_t monitor_row_length(const struct monitor_group *group)
{
    return ROW_EVENTS + group->events->event_count;
}

/* Evaluates the metrics of `count` rows. To be freed; NULL after a failure, which has been said. */
struct value *monitor_evaluate(const struct monitor_group *group, const struct value *rows,
                               size_t count);

static inline bool is_index(int index, size_t count)
{
    return index >= 0 && (size_t)index < count;
}

#endif
