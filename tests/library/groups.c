/* Groups as data. The folder ours/any must hold FAULTS.txt and one faulty file. */
#include "expect.h"

#define SAME(text, expected) EXPECT(strcmp(text, expected) == 0)

static void expect_events(GroupInfo *group, const char *expected)
{
    char *text = perfgroup_getEventStr(group);
    EXPECT(text && strcmp(text, expected) == 0);
    perfgroup_returnEventStr(text);
}

static void files(void)
{
    GroupInfo group;
    char **names, **summaries, **helps;
    EXPECT(perfgroup_readGroup("ours", "any", "NONE", &group) == -ENOENT && !group.groupname);
    EXPECT(perfgroup_readGroup("ours", "any", "FAULTS", &group) == 0);
    EXPECT(group.nevents == 1 && group.nmetrics == 1);
    SAME(group.groupname, "FAULTS");
    SAME(group.shortinfo, "Short text");
    SAME(group.longinfo, "Long text\n");
    SAME(group.metricnames[0], "Twice the faults");
    SAME(group.metricformulas[0], "2*SW0");
    expect_events(&group, "PAGE_FAULTS:SW0");
    perfgroup_returnGroup(&group);

    EXPECT(perfgroup_getGroups("ours", "none", &names, &summaries, &helps) == -ENOENT);
    EXPECT(perfgroup_getGroups("ours", "any", &names, &summaries, &helps) == 1);
    SAME(names[0], "FAULTS");
    SAME(summaries[0], "Short text");
    SAME(helps[0], "Long text\n");
    perfgroup_returnGroups(1, names, summaries, helps);
}

static void texts(GroupInfo *group)
{
    EXPECT(!perfgroup_getGroupName(group) && perfgroup_setGroupName(group, NULL) == -EINVAL);
    EXPECT(perfgroup_setGroupName(group, "old") == 0 && perfgroup_setGroupName(group, "a") == 0);
    EXPECT(perfgroup_setShortInfo(group, "b") == 0 && perfgroup_setLongInfo(group, "c") == 0);
    char *copies[] = {perfgroup_getGroupName(group), perfgroup_getShortInfo(group),
                      perfgroup_getLongInfo(group)};
    EXPECT(*copies[0] == 'a' && *copies[1] == 'b' && *copies[2] == 'c');
    perfgroup_returnGroupName(copies[0]);
    perfgroup_returnShortInfo(copies[1]);
    perfgroup_returnLongInfo(copies[2]);
}

static void changes(void)
{
    GroupInfo own, other;
    EXPECT(perfgroup_new(&own) == 0 && !perfgroup_getEventStr(&own));
    texts(&own);
    EXPECT(perfgroup_addMetric(&own, "One", "1") == 0 &&
           perfgroup_addMetric(&own, "Two", "2") == 0);
    EXPECT(perfgroup_removeMetric(&own, "One") == 0);
    EXPECT(perfgroup_removeMetric(&own, "One") == -ENOENT);
    EXPECT(own.nmetrics == 1 && *own.metricformulas[0] == '2');

    EXPECT(perfgroup_customGroup("NO_SUCH_EVENT:SW0", &other) < 0);
    EXPECT(perfgroup_customGroup("TASK_CLOCK:SW0,PAGE_FAULTS:SW1", &other) == 0);
    SAME(other.longinfo, "Custom");
    EXPECT(perfgroup_addEvent(&own, "SW1", "TASK_CLOCK") == 0);
    EXPECT(perfgroup_addEvent(&own, "SW0", "TASK_CLOCK") == 0);
    EXPECT(perfgroup_mergeGroups(&own, &other) == -EEXIST && own.nevents == 2);
    EXPECT(perfgroup_removeEvent(&own, "SW1") == 0);
    EXPECT(perfgroup_removeEvent(&own, "SW1") == -ENOENT);
    EXPECT(perfgroup_mergeGroups(&own, &other) == 0);
    expect_events(&own, "TASK_CLOCK:SW0,PAGE_FAULTS:SW1");
    perfgroup_returnGroup(&own);
    perfgroup_returnGroup(&other);
}

int main(void)
{
    files();
    changes();
    return 0;
}
