/* Starting, reading and stopping the session's groups, and their results. */
#include "base/number.h"
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/session.h"
#include "perfctr/counters/probe.h"
#include "result/flat.h"
#include "result/metrics.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { ALL_THREADS = -1 };

/* LIKWID_PERF_PID; else everything on the CPUs; else, if that is not permitted, this process. */
static int choose_process(const struct session *session, pid_t *pid, struct error *err)
{
    static bool explained;
    const char *text = getenv("LIKWID_PERF_PID");
    long number = COUNTER_EVERYTHING;
    if (text && number_parse_integer(text, -1, INT_MAX, &number, err) < 0)
        return error_context(err, "LIKWID_PERF_PID");
    *pid = number ? (pid_t)number : getpid();
    struct counter_target cpu = {.pid = -1, .cpu = session->cpus.ids[0]};
    int failure = *pid == COUNTER_EVERYTHING ? counter_probe(&COUNTER_DUMMY, &cpu) : 0;
    if (!failure || counter_probe(&COUNTER_DUMMY, &COUNTER_THIS_THREAD))
        return 0;
    char reason[COUNTER_FAILURE_SIZE];
    counter_failure_text(reason, failure, COUNTER_ACCESS_CPUS);
    if (!explained)
        library_say("only this process is counted, not all that runs on its CPUs: %s", reason);
    explained = true;
    *pid = getpid();
    return 0;
}

static int open_counters(const struct session *session, struct session_group *group,
                         struct error *err)
{
    const struct host *host = session->host;
    struct counter_site site = {host->machine, session->cpus.ids, session->cpus.count};
    if (choose_process(session, &site.pid, err) < 0)
        return -1;
    group->counters = counter_set_open_one(group->events, &site, host->result, err);
    if (!group->counters)
        return -1;
    /* An agent sets its groups up again and again, but needs each cause once. */
    static struct strlist said;
    size_t before = said.count;
    struct gaps gaps = {0};
    counter_set_add_gaps(group->counters, false, &gaps);
    gaps_explain(&gaps, &said);
    gaps_clear(&gaps);
    for (size_t i = before; i < said.count; i++)
        library_say("%s", said.items[i]);
    return 0;
}

/* Takes in what the counters have read, and ends the interval of one thread or of all. */
static void collect(const struct session *session, struct session_group *group, long thread)
{
    size_t length = session_row_length(group);
    for (size_t column = 0; column < session->cpus.count; column++) {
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
    struct session_group *group = session_group(groupId);
    if (!group)
        return -ENOENT;
    struct session *session = session_get();
    if (!group->counters && open_counters(session, group, &err) < 0)
        return library_fail(&err);
    perfmon_stopCounters();
    session->active = groupId;
    return 0;
}

int perfmon_startCounters(void)
{
    struct session *session = session_get();
    if (!session || session->active < 0)
        return -EINVAL;
    perfmon_stopCounters();
    session->running = true;
    counter_set_start(session->groups[session->active].counters);
    return 0;
}

int perfmon_stopCounters(void)
{
    struct session *session = session_get();
    if (!session || !session->running)
        return -EINVAL;
    struct session_group *group = &session->groups[session->active];
    counter_set_stop(group->counters);
    session->running = false;
    collect(session, group, ALL_THREADS);
    return 0;
}

int perfmon_switchActiveGroup(int new_group)
{
    const struct session *session = session_get();
    bool was_running = session && session->running;
    int status = perfmon_setupCounters(new_group);
    return status == 0 && was_running ? perfmon_startCounters() : status;
}

static int read_counters(const struct session *session, int group, long thread)
{
    if (!session || !session->running || group != session->active)
        return -EINVAL;
    counter_set_read(session->groups[group].counters);
    collect(session, &session->groups[group], thread);
    return 0;
}

int perfmon_readGroupCounters(int groupId)
{
    return read_counters(session_get(), groupId, ALL_THREADS);
}

int perfmon_readGroupThreadCounters(int groupId, int threadId)
{
    const struct session *session = session_get();
    return session && is_index(threadId, session->cpus.count)
               ? read_counters(session, groupId, threadId)
               : -EINVAL;
}

int perfmon_readCounters(void)
{
    return perfmon_readGroupCounters(perfmon_getIdOfActiveGroup());
}

int perfmon_readCountersCpu(int cpu_id)
{
    const struct session *session = session_get();
    return session ? perfmon_readGroupThreadCounters(session->active,
                                                     (int)cpulist_find(&session->cpus, cpu_id))
                   : -EINVAL;
}

static double event_value(enum period period, int index, int event, int thread)
{
    const struct session_group *group = session_group(index);
    if (!group || !is_index(event, group->events->event_count) ||
        !is_index(thread, session_get()->cpus.count))
        return NAN;
    return (double)value_number(
        metrics_shown_event(&session_get()->host->result->groups[group->number],
                            group->values[period] + thread * session_row_length(group), event));
}

static double metric_value(enum period period, int index, int metric, int thread)
{
    struct session_group *group = session_group(index);
    size_t threads = group ? session_get()->cpus.count : 0;
    if (!group || !is_index(metric, group->events->metric_count) || !is_index(thread, threads))
        return NAN;
    if (!group->metrics[period])
        group->metrics[period] = session_evaluate(group, group->values[period], threads);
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
    const struct session_group *group = session_group(groupId);
    return group ? (double)group->values[PERIOD_TOTAL][ROW_TIME].number : NAN;
}

double perfmon_getLastTimeOfGroup(int groupId)
{
    const struct session_group *group = session_group(groupId);
    return group ? group->last_seconds : NAN;
}
