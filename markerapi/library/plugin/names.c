/* What the monitor's groups consist of. */
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/monitor.h"

static const struct event_set *events_of(int index)
{
    const struct monitor_group *group = monitor_group(index);
    return group ? group->events : NULL;
}

int perfmon_getNumberOfGroups(void)
{
    const struct monitor *monitor = monitor_get();
    return monitor ? (int)monitor->group_count : -EINVAL;
}

int perfmon_getNumberOfThreads(void)
{
    const struct monitor *monitor = monitor_get();
    return monitor ? (int)monitor->cpus.count : -EINVAL;
}

int perfmon_getIdOfActiveGroup(void)
{
    const struct monitor *monitor = monitor_get();
    if (!monitor)
        return -EINVAL;
    return monitor->of_markers && monitor->active < 0 ? library_markers->active_group()
                                                      : monitor->active;
}

int perfmon_getNumberOfEvents(int groupId)
{
    const struct event_set *set = events_of(groupId);
    return set ? (int)set->event_count : -EINVAL;
}

int perfmon_getNumberOfMetrics(int groupId)
{
    const struct event_set *set = events_of(groupId);
    return set ? (int)set->metric_count : -EINVAL;
}

char *perfmon_getEventName(int groupId, int eventId)
{
    const struct event_set *set = events_of(groupId);
    return set && is_index(eventId, set->event_count) ? set->events[eventId].name : NULL;
}

char *perfmon_getCounterName(int groupId, int eventId)
{
    const struct event_set *set = events_of(groupId);
    return set && is_index(eventId, set->event_count) ? set->events[eventId].counter : NULL;
}

char *perfmon_getMetricName(int groupId, int metricId)
{
    const struct event_set *set = events_of(groupId);
    return set && is_index(metricId, set->metric_count) ? set->metrics[metricId].name : NULL;
}

char *perfmon_getGroupName(int groupId)
{
    const struct event_set *set = events_of(groupId);
    return set ? set->name : NULL;
}

char *perfmon_getGroupInfoShort(int groupId)
{
    const struct event_set *set = events_of(groupId);
    return set ? set->summary : NULL;
}

char *perfmon_getGroupInfoLong(int groupId)
{
    const struct event_set *set = events_of(groupId);
    return set ? set->help : NULL;
}
