#include "markerapi/library/plugin/groups.h"

#include "base/array.h"
#include "base/folder.h"
#include "base/install.h"
#include "base/site.h"
#include "markerapi/library/plugin/attach.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char chosen_folder[PATH_MAX], shipped_folder[PATH_MAX];
static struct site site;
static Likwid_Configuration configuration = {site.file, "", "", shipped_folder, ACCESSMODE_PERF};

int init_configuration(void)
{
    struct error err;
    const struct library_host *host = host_acquire(HOST_CONFIGURATION);
    if (!host)
        return -ENODEV;
    configuration.maxNumThreads = (int)host->topology->id_limit;
    configuration.maxNumNodes = (int)host->topology->node_count;
    if (install_path(shipped_folder, INSTALL_DATA, "perfgroups", &err) < 0 ||
        site_load(&site, &err) < 0)
        return library_fail(&err);
    if (configuration.groupPath != chosen_folder)
        configuration.groupPath = *site.groups ? site.groups : shipped_folder;
    return 0;
}

int destroy_configuration(void)
{
    configuration.groupPath = shipped_folder;
    host_release(HOST_CONFIGURATION);
    return 0;
}

Configuration_t get_configuration(void)
{
    return init_configuration() == 0 ? &configuration : NULL;
}

int config_setGroupPath(const char *path)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return -errno;
    configuration.groupPath = memcpy(chosen_folder, resolved, strlen(resolved) + 1);
    return 0;
}

struct event_set *groups_resolve(const struct library_host *host, const char *argument,
                                 struct error *err)
{
    char path[PATH_MAX];
    bool chosen = configuration.groupPath == chosen_folder &&
                  snprintf(path, sizeof path, "%s/%s/%s.txt", chosen_folder,
                           host->target.architecture, argument) < PATH_MAX &&
                  access(path, F_OK) == 0;
    return event_set_resolve(&host->target, chosen ? path : argument, err);
}

/* Adds the entries of a folder that end in `suffix`, without it. */
static void list_folder(struct strlist *names, const char *parent, const char *folder,
                        const char *suffix)
{
    char path[PATH_MAX];
    SCOPED(strlist_clear) struct strlist entries = {0};
    if (snprintf(path, sizeof path, "%s/%s", parent, folder) < PATH_MAX)
        folder_list(&entries, path, "*");
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i], *end = strchrnul(name, '.');
        if (strcmp(end, suffix) == 0)
            strlist_add_once(names, "%.*s", (int)(end - name), name);
    }
}

void print_supportedCPUs(void)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    if (init_configuration() == 0)
        list_folder(&names, shipped_folder, "", "");
    puts("Architectures with performance groups (any other processor has those of generic):");
    for (size_t i = 0; i < names.count; i++)
        printf("\t%s\n", names.items[i]);
}

void group_lists_add(struct group_lists *lists, const char *name, const char *summary,
                     const char *help)
{
    strlist_add(&lists->names, name);
    strlist_add(&lists->summaries, summary);
    strlist_add(&lists->helps, help);
}

int group_lists_hand_over(struct group_lists *lists, char ***names, char ***summaries,
                          char ***helps)
{
    bool failed = lists->names.failed || lists->summaries.failed || lists->helps.failed;
    if (failed) {
        strlist_clear(&lists->names);
        strlist_clear(&lists->summaries);
        strlist_clear(&lists->helps);
    }
    *names = lists->names.items;
    *summaries = lists->summaries.items;
    *helps = lists->helps.items;
    return failed ? -ENOMEM : (int)lists->names.count;
}

static int describe_groups(const struct library_host *host, struct group_lists *lists,
                           struct error *err)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    if (event_set_list_groups(&host->target, &names, err) < 0)
        return -1;
    if (configuration.groupPath == chosen_folder)
        list_folder(&names, chosen_folder, host->target.architecture, ".txt");
    for (size_t i = 0; i < names.count; i++) {
        struct event_set *set = groups_resolve(host, names.items[i], err);
        if (set)
            group_lists_add(lists, names.items[i], set->summary, set->help);
        else
            library_fail(err); /* one faulty file must not hide the others */
        event_set_free(set);
    }
    return 0;
}

int perfmon_getGroups(char ***groups, char ***shortinfos, char ***longinfos)
{
    if (!groups || !shortinfos || !longinfos)
        return -EINVAL;
    const struct library_host *host = host_acquire(HOST_ONE_CALL);
    if (!host)
        return -ENODEV;
    struct error err;
    struct group_lists lists = {0};
    int status = describe_groups(host, &lists, &err);
    host_release(HOST_ONE_CALL);
    int count = group_lists_hand_over(&lists, groups, shortinfos, longinfos);
    return status < 0 ? library_fail(&err) : count;
}

void perfmon_returnGroups(int nrgroups, char **groups, char **shortinfos, char **longinfos)
{
    char **lists[] = {groups, shortinfos, longinfos};
    for (size_t i = 0; i < ARRAY_LENGTH(lists); i++)
        if (lists[i] && nrgroups >= 0)
            strlist_clear(&(struct strlist){lists[i], nrgroups});
}
