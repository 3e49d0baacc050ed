#include "markerapi/library/plugin/monitor.h"

#include "base/array.h"
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/groups.h"
#include "result/metrics.h"

#include <stdlib.h>

static struct monitor monitor;
static int verbosity;
static unsigned adopted_round; /* of the markers, if the monitor has their groups */
static unsigned
    finalized_closing; /* the CLOSE of the markers that perfmon_finalize() has followed */

void perfmon_setVerbosity(int verbose)
{
    verbosity = verbose;
}

static void clear_group(struct monitor_group *group)
{
    counter_set_close(group->counters);
    event_set_free(group->events);
    for (int period = 0; period < PERIOD_COUNT; period++)
        free(group->values[period]);
    for (int period = 0; period < PERIOD_OPEN; period++)
        free(group->metrics[period]);
}

static void end_monitor(void)
{
    for (size_t i = 0; i < monitor.group_count; i++)
        clear_group(&monitor.groups[i]);
    free(monitor.groups);
    cpulist_clear(&monitor.cpus);
    monitor = (struct monitor){0};
    host_release(HOST_PERFMON);
}

void perfmon_finalize(void)
{
    finalized_closing = library_markers->closing();
    end_monitor();
}

static int choose_cpus(const int *cpus, int count, struct error *err)
{
    if (count < 1 || !cpus)
        return error_set(err, "no CPUs are given");
    for (int i = 0; i < count; i++) {
        if (!topology_cpu(monitor.host->topology, cpus[i]))
            return error_set(err, "CPU %d does not exist or is offline", cpus[i]);
        if (cpulist_add(&monitor.cpus, cpus[i], err) < 0)
            return -1;
    }
    int repeated = cpulist_repeated(&monitor.cpus);
    return repeated < 0 ? 0 : error_set(err, "CPU %d is given twice", repeated);
}

static int begin_monitor(const int *cpus, int count)
{
    monitor = (struct monitor){host_acquire(HOST_PERFMON), .active = -1};
    if (!monitor.host)
        return -ENODEV;
    struct error err;
    if (choose_cpus(cpus, count, &err) == 0)
        return 0;
    end_monitor();
    error_prepend(&err, "perfmon_init");
    return library_fail(&err);
}

/* As in LIKWID, the markers' groups and CPUs are used until they are closed and finalized. */
int perfmon_init(int nrThreads, const int *threadsToCpu)
{
    bool are_over = finalized_closing && finalized_closing == library_markers->closing();
    if (library_markers->active_group() >= 0 && !are_over)
        monitor_get();
    else if (monitor.of_markers)
        end_monitor();
    return monitor.host ? 0 : begin_monitor(threadsToCpu, nrThreads);
}

static int fill_group(struct monitor_group *group, const char *argument, struct error *err)
{
    group->events = groups_resolve(monitor.host, argument, err);
    if (!group->events)
        return -1;
    library_say_notes(&group->events->notes);
    group->number = event_set_define(group->events, monitor.host->result, err);
    for (int period = 0; group->number >= 0 && period < PERIOD_COUNT; period++) {
        group->values[period] =
            calloc(monitor.cpus.count * monitor_row_length(group), sizeof(struct value));
        if (!group->values[period])
            return error_no_memory(err);
    }
    for (size_t i = 0; verbosity >= DEBUGLEV_INFO && i < group->events->event_count; i++)
        library_say("group %zu has %s as %s", monitor.group_count - 1,
                    group->events->events[i].name, group->events->events[i].counter);
    return group->number < 0 ? -1 : 0;
}

static int add_group(const char *argument)
{
    struct error err;
    struct monitor_group *group = ARRAY_APPEND(monitor.groups, monitor.group_count);
    if (!group)
        return -ENOMEM;
    if (fill_group(group, argument, &err) == 0)
        return (int)monitor.group_count - 1;
    clear_group(group);
    monitor.group_count--;
    return library_fail(&err);
}

static void adopt_markers(struct library_settings settings)
{
    if (library_markers->groups() && library_markers->cpus()) {
        settings.groups = library_markers->groups();
        settings.cpus = library_markers->cpus();
    }
    if (!settings.groups || !settings.cpus)
        return;
    struct error err;
    SCOPED(cpulist_clear) struct cpulist cpus = {0};
    SCOPED(strlist_clear) struct strlist arguments = {0};
    int status = cpulist_parse(&cpus, settings.cpus, &err) < 0
                     ? library_fail(&err)
                     : begin_monitor(cpus.ids, (int)cpus.count);
    strlist_split(&arguments, settings.groups, "|");
    for (size_t i = 0; status >= 0 && i < arguments.count; i++)
        status = add_group(arguments.items[i]);
    monitor.of_markers = true;
}

struct monitor *monitor_get(void)
{
    if (monitor.of_markers && adopted_round != library_markers->round())
        end_monitor();
    if (!monitor.host && !monitor.of_markers) {
        adopted_round = library_markers->round();
        adopt_markers(library_settings());
    }
    return monitor.host ? &monitor : NULL;
}

struct monitor_group *monitor_group(int index)
{
    return monitor_get() && is_index(index, monitor.group_count) ? &monitor.groups[index] : NULL;
}

int perfmon_addEventSet(const char *eventCString)
{
    if (monitor_get() && eventCString)
        return add_group(eventCString);
    library_say("perfmon_addEventSet needs perfmon_init first, and a group or events");
    return -EINVAL;
}

struct value *monitor_evaluate(const struct monitor_group *group, const struct value *rows,
                               size_t count)
{
    const struct result *result = monitor.host->result;
    struct error err = {ENOMEM, "out of memory"};
    struct value *metrics = array_new(count * group->events->metric_count, sizeof *metrics);
    if (metrics && metrics_evaluate_rows(result, group->number, result->ranks, rows, count, metrics,
                                         &err) == 0)
        return metrics;
    library_fail(&err);
    free(metrics);
    return NULL;
}
