#include "markerapi/library/plugin/session.h"

#include "base/array.h"
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/groups.h"
#include "result/metrics.h"

#include <stdlib.h>

static struct session session;
static int verbosity;

void perfmon_setVerbosity(int verbose)
{
    verbosity = verbose;
}

static void clear_group(struct session_group *group)
{
    counter_set_close(group->counters);
    event_set_free(group->events);
    for (int period = 0; period < PERIOD_COUNT; period++)
        free(group->values[period]);
    for (int period = 0; period < PERIOD_OPEN; period++)
        free(group->metrics[period]);
}

void perfmon_finalize(void)
{
    for (size_t i = 0; i < session.group_count; i++)
        clear_group(&session.groups[i]);
    free(session.groups);
    cpulist_clear(&session.cpus);
    session = (struct session){0};
    host_release(HOST_PERFMON);
}

static int choose_cpus(const int *cpus, int count, struct error *err)
{
    if (count < 1 || !cpus)
        return error_set(err, "no CPUs are given");
    for (int i = 0; i < count; i++) {
        if (!topology_cpu(session.host->topology, cpus[i]))
            return error_set(err, "CPU %d does not exist or is offline", cpus[i]);
        if (cpulist_add(&session.cpus, cpus[i], err) < 0)
            return -1;
    }
    int repeated = cpulist_repeated(&session.cpus);
    return repeated < 0 ? 0 : error_set(err, "CPU %d is given twice", repeated);
}

static int begin_session(const int *cpus, int count)
{
    session = (struct session){host_acquire(HOST_PERFMON), .active = -1};
    if (!session.host)
        return -ENODEV;
    struct error err;
    if (choose_cpus(cpus, count, &err) == 0)
        return 0;
    perfmon_finalize();
    error_prepend(&err, "perfmon_init");
    return library_fail(&err);
}

/* Once the markers are on, their groups are the session, as in LIKWID. */
int perfmon_init(int nrThreads, const int *threadsToCpu)
{
    if (library_markers->active_group() >= 0)
        session_get();
    else if (session.of_markers)
        perfmon_finalize();
    return session.host ? 0 : begin_session(threadsToCpu, nrThreads);
}

static int fill_group(struct session_group *group, const char *argument, struct error *err)
{
    group->events = groups_resolve(session.host, argument, err);
    if (!group->events)
        return -1;
    library_say_notes(&group->events->notes);
    group->number = event_set_define(group->events, session.host->result, err);
    for (int period = 0; group->number >= 0 && period < PERIOD_COUNT; period++) {
        group->values[period] =
            calloc(session.cpus.count * session_row_length(group), sizeof(struct value));
        if (!group->values[period])
            return error_no_memory(err);
    }
    for (size_t i = 0; verbosity >= DEBUGLEV_INFO && i < group->events->event_count; i++)
        library_say("group %zu has %s as %s", session.group_count - 1,
                    group->events->events[i].name, group->events->events[i].counter);
    return group->number < 0 ? -1 : 0;
}

static int add_group(const char *argument)
{
    struct error err;
    struct session_group *group = ARRAY_APPEND(session.groups, session.group_count);
    if (!group)
        return -ENOMEM;
    if (fill_group(group, argument, &err) == 0)
        return (int)session.group_count - 1;
    clear_group(group);
    session.group_count--;
    return library_fail(&err);
}

static void adopt_markers(const char *events, const char *threads)
{
    struct error err;
    struct cpulist cpus = {0};
    struct strlist arguments = {0};
    int status = cpulist_parse(&cpus, threads, &err) < 0 ? library_fail(&err)
                                                         : begin_session(cpus.ids, (int)cpus.count);
    strlist_split(&arguments, events, "|");
    for (size_t i = 0; status >= 0 && i < arguments.count; i++)
        status = add_group(arguments.items[i]);
    session.of_markers = true;
    strlist_clear(&arguments);
    cpulist_clear(&cpus);
}

struct session *session_get(void)
{
    const char *events = getenv("LIKWID_EVENTS"), *threads = getenv("LIKWID_THREADS");
    if (!session.host && !session.of_markers && events && threads)
        adopt_markers(events, threads);
    return session.host ? &session : NULL;
}

struct session_group *session_group(int index)
{
    return session_get() && is_index(index, session.group_count) ? &session.groups[index] : NULL;
}

int perfmon_addEventSet(const char *eventCString)
{
    if (session_get() && eventCString)
        return add_group(eventCString);
    library_say("perfmon_addEventSet needs perfmon_init first, and a group or events");
    return -EINVAL;
}

struct value *session_evaluate(const struct session_group *group, const struct value *rows,
                               size_t count)
{
    const struct result *result = session.host->result;
    struct error err = {ENOMEM, "out of memory"};
    struct metric_input *columns = calloc(count, sizeof *columns);
    struct value *metrics = calloc(count * group->events->metric_count + 1, sizeof *metrics);
    for (size_t i = 0; columns && i < count; i++)
        columns[i] = (struct metric_input){result->ranks, rows + i * session_row_length(group)};
    if (!columns || !metrics ||
        metrics_evaluate(result, group->number, columns, count, metrics, &err) < 0) {
        library_fail(&err);
        free(metrics);
        metrics = NULL;
    }
    free(columns);
    return metrics;
}
