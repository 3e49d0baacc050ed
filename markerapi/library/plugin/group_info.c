/* The perfgroup_ calls: groups as data that the caller owns. */
#include "base/folder.h"
#include "base/text.h"
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/groups.h"
#include "perfctr/events/group_text.h"

#include <stdio.h>
#include <stdlib.h>

/* Two arrays of one length: counters and their events, or metrics and their formulas. */
struct pairs {
    int *count;
    char ***keys, ***values;
};

static struct pairs events_of(GroupInfo *group)
{
    return (struct pairs){&group->nevents, &group->counters, &group->events};
}

static struct pairs metrics_of(GroupInfo *group)
{
    return (struct pairs){&group->nmetrics, &group->metricnames, &group->metricformulas};
}

/* Callers may have made the arrays themselves, so there is no spare room to count on. */
static bool append(char ***texts, int count, const char *text)
{
    char **longer = reallocarray(*texts, (size_t)count + 1, sizeof *longer);
    if (!longer)
        return false;
    *texts = longer;
    return (longer[count] = strdup(text)) != NULL;
}

static int add_pair(struct pairs pairs, const char *key, const char *value)
{
    if (!key || !value)
        return -EINVAL;
    if (!append(pairs.keys, *pairs.count, key))
        return -ENOMEM;
    if (!append(pairs.values, *pairs.count, value)) {
        free((*pairs.keys)[*pairs.count]);
        return -ENOMEM;
    }
    ++*pairs.count;
    return 0;
}

static void drop(char **texts, int count, int at)
{
    free(texts[at]);
    memmove(texts + at, texts + at + 1, (size_t)(count - at - 1) * sizeof *texts);
}

static int remove_pair(struct pairs pairs, const char *key)
{
    for (int i = 0; key && i < *pairs.count; i++) {
        if (strcmp((*pairs.keys)[i], key) != 0)
            continue;
        drop(*pairs.keys, *pairs.count, i);
        drop(*pairs.values, *pairs.count, i);
        --*pairs.count;
        return 0;
    }
    return key ? -ENOENT : -EINVAL;
}

static void free_pairs(struct pairs pairs)
{
    for (int i = 0; i < *pairs.count; i++) {
        free((*pairs.keys)[i]);
        free((*pairs.values)[i]);
    }
    free(*pairs.keys);
    free(*pairs.values);
}

static int set_text(char **field, const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    if (!copy)
        return text ? -ENOMEM : -EINVAL;
    free(*field);
    *field = copy;
    return 0;
}

int perfgroup_new(GroupInfo *ginfo)
{
    if (!ginfo)
        return -EINVAL;
    *ginfo = (GroupInfo){0};
    return 0;
}

void perfgroup_returnGroup(GroupInfo *ginfo)
{
    if (!ginfo)
        return;
    free_pairs(events_of(ginfo));
    free_pairs(metrics_of(ginfo));
    free(ginfo->groupname);
    free(ginfo->shortinfo);
    free(ginfo->longinfo);
    perfgroup_new(ginfo);
}

int perfgroup_addEvent(GroupInfo *ginfo, const char *counter, const char *event)
{
    return ginfo ? add_pair(events_of(ginfo), counter, event) : -EINVAL;
}

int perfgroup_removeEvent(GroupInfo *ginfo, const char *counter)
{
    return ginfo ? remove_pair(events_of(ginfo), counter) : -EINVAL;
}

int perfgroup_addMetric(GroupInfo *ginfo, const char *mname, const char *mcalc)
{
    return ginfo ? add_pair(metrics_of(ginfo), mname, mcalc) : -EINVAL;
}

int perfgroup_removeMetric(GroupInfo *ginfo, const char *mname)
{
    return ginfo ? remove_pair(metrics_of(ginfo), mname) : -EINVAL;
}

/* The event that the group has on that counter, whatever their options; or -1. */
static int find_counter(const GroupInfo *group, const char *counter)
{
    size_t length = strcspn(counter, ":");
    for (int i = 0; i < group->nevents; i++)
        if (strcspn(group->counters[i], ":") == length &&
            strncmp(group->counters[i], counter, length) == 0)
            return i;
    return -1;
}

int perfgroup_mergeGroups(GroupInfo *grp1, GroupInfo *grp2)
{
    if (!grp1 || !grp2)
        return -EINVAL;
    for (int i = 0; i < grp2->nevents; i++) {
        int at = find_counter(grp1, grp2->counters[i]);
        if (at >= 0 && (strcmp(grp1->counters[at], grp2->counters[i]) != 0 ||
                        strcmp(grp1->events[at], grp2->events[i]) != 0))
            return -EEXIST;
    }
    int status = 0;
    for (int i = 0; status == 0 && i < grp2->nevents; i++)
        if (find_counter(grp1, grp2->counters[i]) < 0)
            status = perfgroup_addEvent(grp1, grp2->counters[i], grp2->events[i]);
    return status;
}

char *perfgroup_getEventStr(GroupInfo *ginfo)
{
    SCOPED(strlist_clear) struct strlist parts = {0};
    for (int i = 0; ginfo && i < ginfo->nevents; i++)
        strlist_addf(&parts, "%s:%s", ginfo->events[i], ginfo->counters[i]);
    return parts.count && !parts.failed ? strlist_join(&parts, ",") : NULL;
}

void perfgroup_returnEventStr(char *text)
{
    free(text);
}

#define TEXT_CALLS(Name, field)                                                                    \
    char *perfgroup_get##Name(GroupInfo *ginfo)                                                    \
    {                                                                                              \
        return ginfo && ginfo->field ? strdup(ginfo->field) : NULL;                                \
    }                                                                                              \
    int perfgroup_set##Name(GroupInfo *ginfo, const char *text)                                    \
    {                                                                                              \
        return ginfo ? set_text(&ginfo->field, text) : -EINVAL;                                    \
    }                                                                                              \
    void perfgroup_return##Name(char *text)                                                        \
    {                                                                                              \
        free(text);                                                                                \
    }
TEXT_CALLS(GroupName, groupname)
TEXT_CALLS(ShortInfo, shortinfo)
TEXT_CALLS(LongInfo, longinfo)

/* Gives the group its texts if all went well so far. After any failure it is empty. */
static int finish(GroupInfo *group, int status, const char *name, const char *summary,
                  const char *help)
{
    if (status == 0 && set_text(&group->groupname, name) == 0 &&
        set_text(&group->shortinfo, summary ? summary : "") == 0 &&
        set_text(&group->longinfo, help ? help : "") == 0)
        return 0;
    perfgroup_returnGroup(group);
    return -ENOMEM;
}

int perfgroup_readGroup(const char *grouppath, const char *architecture, const char *groupname,
                        GroupInfo *ginfo)
{
    SCOPED(group_text_clear) struct group_text text = {0};
    struct error err;
    if (perfgroup_new(ginfo) < 0 || !grouppath || !architecture || !groupname)
        return -EINVAL;
    SCOPED_FREE char *path = text_format("%s/%s/%s.txt", grouppath, architecture, groupname);
    if (!path)
        return -ENOMEM;
    if (group_text_read(&text, path, &err) < 0)
        return library_fail(&err);
    int status = 0;
    for (size_t i = 0; status == 0 && i < text.event_count; i++)
        status = perfgroup_addEvent(ginfo, text.events[i].counter, text.events[i].name);
    for (size_t i = 0; status == 0 && i < text.metric_count; i++)
        status = perfgroup_addMetric(ginfo, text.metrics[i].name, text.metrics[i].formula);
    return finish(ginfo, status, groupname, text.summary, text.help);
}

int perfgroup_customGroup(const char *eventStr, GroupInfo *ginfo)
{
    struct error err;
    if (perfgroup_new(ginfo) < 0 || !eventStr)
        return -EINVAL;
    const struct library_host *host = host_acquire(HOST_ONE_CALL);
    if (!host)
        return -ENODEV;
    struct event_set *set = groups_resolve(host, eventStr, &err);
    host_release(HOST_ONE_CALL);
    if (!set)
        return library_fail(&err);
    int status = 0;
    for (size_t i = 0; status == 0 && i < set->event_count; i++)
        status = perfgroup_addEvent(ginfo, set->events[i].counter, set->events[i].name);
    event_set_free(set);
    return finish(ginfo, status, "Custom", "Custom", "Custom");
}

int perfgroup_getGroups(const char *grouppath, const char *architecture, char ***groupnames,
                        char ***groupshort, char ***grouplong)
{
    SCOPED(strlist_clear) struct strlist files = {0};
    struct group_lists lists = {0};
    if (!grouppath || !architecture || !groupnames || !groupshort || !grouplong)
        return -EINVAL;
    *groupnames = *groupshort = *grouplong = NULL;
    SCOPED_FREE char *folder = text_format("%s/%s", grouppath, architecture);
    if (!folder || folder_list(&files, folder, "*.txt") < 0)
        return -errno;
    for (size_t i = 0; i < files.count; i++) {
        GroupInfo group;
        *strrchr(files.items[i], '.') = '\0';
        /* One faulty file must not hide the others. */
        if (perfgroup_readGroup(grouppath, architecture, files.items[i], &group) == 0)
            group_lists_add(&lists, group.groupname, group.shortinfo, group.longinfo);
        perfgroup_returnGroup(&group);
    }
    return group_lists_hand_over(&lists, groupnames, groupshort, grouplong);
}

void perfgroup_returnGroups(int groups, char **groupnames, char **groupshort, char **grouplong)
{
    perfmon_returnGroups(groups, groupnames, groupshort, grouplong);
}
