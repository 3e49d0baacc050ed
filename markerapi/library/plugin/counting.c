/* Starting, reading and stopping the monitor's groups, and their results. */
#include "base/number.h"
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/monitor.h"
#include "perfctr/counters/probe.h"
#include "result/flat.h"
#include "result/metrics.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { ALL_THREADS = -1 };

/* LIKWID_PERF_PID; else everything on the CPUs; else, if that is not permitted, this process. */
static int choose_process(const struct monitor *monitor, pid_t *pid, struct strlist *notes,
                          struct error *err)
{
    const char *text = library_settings().process;
    long number = COUNTER_EVERYTHING;
    if (text && number_parse_integer(text, -1, INT_MAX, &number, err) < 0)
        return error_context(err, "LIKWID_PERF_PID");
    *pid = number ? (pid_t)number : getpid();
    struct counter_target cpu = {.pid = -1, .cpu = monitor->cpus.ids[0]};
    int failure = *pid == COUNTER_EVERYTHING ? counter_probe(&COUNTER_DUMMY, &cpu) : 0;
    if (!failure || counter_probe(&COUNTER_DUMMY, &COUNTER_THIS_THREAD))
        return 0;
    char reason[COUNTER_FAILURE_SIZE];
    counter_failure_text(reason, failure, COUNTER_ACCESS_CPUS);
    strlist_add_once(notes, "only this process is counted, not all that runs on its CPUs: %s",
                     reason);
    *pid = getpid();
    return 0;
}

static int open_counters(const struct monitor *monitor, struct monitor_group *group,
                         struct error *err)
{
    /* A program may set up and finalize again and again, but needs to hear each cause once. */
    static struct strlist said;
    size_t before = said.count;
    const struct library_host *host = monitor->host;
    struct counter_site site = {host->machine, monitor->cpus.ids, monitor->cpus.count};
    if (choose_process(monitor, &site.pid, &said, err) == 0 &&
        (group->counters = counter_set_open_one(group->events, &site, host->result, err))) {
        SCOPED(gaps_clear) struct gaps gaps = {0};
        counter_set_add_gaps(group->counters, false, &gaps);
        gaps_explain(&gaps, &said);
    }
    for (size_t i = before; i < said.count; i++)
        library_say("%s", said.items[i]);
    return group->counters ? 0 : -1;
}

/* Takes in what the counters have read, and ends the interval of one thread or of all. */
static void collect(const struct monitor *monitor, struct monitor_group *group, long thread)
{
    size_t length = monitor_row_length(group);
    for (size_t column = 0; column < monitor->cpus.count; column++) {
        struct value *total = group->values[PERIOD_TOTAL] + column * length;
        struct value *open = group->values[PERIOD_OPEN] + column * length;
        bool continued = open[ROW_TIME].state == VALUE_MEASURED;
        counter_set_row(group->counters, COUNTER_LAST, 0, column, continued ? total : open);
        for (size_t i = 0; i < length && continued; i++)
            value_add(&open[i], total[i]);
        counter_set_row(group->counters, COUNTER_TOTAL, 0, column, total);
        if (thread != ALL_THREADS && (size_t)thread != column)
            continue;
        memcpy(group->values[PERIOD_LAST] + column * length, open, length * sizeof *open);
        group->last_seconds = (double)open[ROW_TIME].number;
        open[ROW_TIME] = value_absent(0);
    }
    for (int period = 0; period < PERIOD_OPEN; period++) {
        free(group->metrics[period]);
        group->metrics[period] = NULL;
    }
}

int perfmon_setupCounters(int groupId)
{
    struct error err;
    struct monitor_group *group = monitor_group(groupId);
    if (!group)
        return -ENOENT;
    struct monitor *monitor = monitor_get();
    if (!group->counters && open_counters(monitor, group, &err) < 0)
        return library_fail(&err);
    perfmon_stopCounters();
    monitor->active = groupId;
    return 0;
}

int perfmon_startCounters(void)
{
    struct monitor *monitor = monitor_get();
    if (!monitor || monitor->active < 0)
        return -EINVAL;
    perfmon_stopCounters();
    monitor->running = true;
    counter_set_start(monitor->groups[monitor->active].counters);
    return 0;
}

int perfmon_stopCounters(void)
{
    struct monitor *monitor = monitor_get();
    if (!monitor || !monitor->running)
        return -EINVAL;
    struct monitor_group *group = &monitor->groups[monitor->active];
    counter_set_stop(group->counters);
    monitor->running = false;
    collect(monitor, group, ALL_THREADS);
    return 0;
}

int perfmon_switchActiveGroup(int new_group)
{
    const struct monitor *monitor = monitor_get();
    bool was_running = monitor && monitor->running;
    int status = perfmon_setupCounters(new_group);
    return status == 0 && was_running ? perfmon_startCounters() : status;
}

static int read_counters(const struct monitor *monitor, int group, long thread)
{
    if (!monitor || !monitor->running || group != monitor->active)
        return -EINVAL;
    counter_set_read(monitor->groups[group].counters);
    collect(monitor, &monitor->groups[group], thread);
    return 0;
}

int perfmon_readGroupCounters(int groupId)
{
    return read_counters(monitor_get(), groupId, ALL_THREADS);
}

int perfmon_readGroupThreadCounters(int groupId, int threadId)
{
    const struct monitor *monitor = monitor_get();
    return monitor && is_index(threadId, monitor->cpus.count)
               ? read_counters(monitor, groupId, threadId)
               : -EINVAL;
}

int perfmon_readCounters(void)
{
    return perfmon_readGroupCounters(perfmon_getIdOfActiveGroup());
}

int perfmon_readCountersCpu(int cpu_id)
{
    const struct monitor *monitor = monitor_get();
    return monitor ? perfmon_readGroupThreadCounters(monitor->active,
                                                     (int)cpulist_find(&monitor->cpus, cpu_id))
                   : -EINVAL;
}

static double event_value(enum period period, int index, int event, int thread)
{
    const struct monitor_group *group = monitor_group(index);
    if (!group || !is_index(event, group->events->event_count) ||
        !is_index(thread, monitor_get()->cpus.count))
        return NAN;
    return (double)value_number(
        metrics_shown_event(&monitor_get()->host->result->groups[group->number],
                            group->values[period] + thread * monitor_row_length(group), event));
}

static double metric_value(enum period period, int index, int metric, int thread)
{
    struct monitor_group *group = monitor_group(index);
    size_t threads = group ? monitor_get()->cpus.count : 0;
    if (!group || !is_index(metric, group->events->metric_count) || !is_index(thread, threads))
        return NAN;
    if (!group->metrics[period])
        group->metrics[period] = monitor_evaluate(group, group->values[period], threads);
    const struct value *metrics = group->metrics[period];
    return metrics ? (double)value_number(metrics[thread * group->events->metric_count + metric])
                   : NAN;
}

double perfmon_getResult(int groupId, int eventId, int threadId)
{
    return event_value(PERIOD_TOTAL, groupId, eventId, threadId);
}

double perfmon_getLastResult(int groupId, int eventId, int threadId)
{
    return event_value(PERIOD_LAST, groupId, eventId, threadId);
}

double perfmon_getMetric(int groupId, int metricId, int threadId)
{
    return metric_value(PERIOD_TOTAL, groupId, metricId, threadId);
}

double perfmon_getLastMetric(int groupId, int metricId, int threadId)
{
    return metric_value(PERIOD_LAST, groupId, metricId, threadId);
}

double perfmon_getTimeOfGroup(int groupId)
{
    const struct monitor_group *group = monitor_group(groupId);
    return group ? (double)group->values[PERIOD_TOTAL][ROW_TIME].number : NAN;
}

double perfmon_getLastTimeOfGroup(int groupId)
{
    const struct monitor_group *group = monitor_group(groupId);
    return group ? group->last_seconds : NAN;
}
