#include "perfctr/events/catalog.h"

#include "base/array.h"
#include "base/install.h"
#include "base/site.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool join(char path[static PATH_MAX], const char *folder, const char *name,
                 const char *suffix)
{
    return snprintf(path, PATH_MAX, "%s/%s%s", folder, name, suffix) < PATH_MAX;
}

/* Adds the names in `folder` that end with `suffix`, without it. */
static void list_folder(const char *folder, const char *suffix, struct strlist *names)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        int stem = (int)strlen(entry->d_name) - (int)strlen(suffix);
        if (entry->d_name[0] != '.' && stem > 0 && strcmp(entry->d_name + stem, suffix) == 0)
            strlist_add_once(names, "%.*s", stem, entry->d_name);
    }
    closedir(stream);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static int refuse_architecture(const char *root, const char *name, struct error *err)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    list_folder(root, "", &names);
    ARRAY_SORT(names.items, names.count, compare_names);
    SCOPED_FREE char *known = strlist_join(&names, ", ");
    return error_set(err, "unknown architecture '%s'; there are: %s", name, known ? known : "");
}

static int open_table(struct catalog *catalog, struct error *err)
{
    const struct event_target *target = catalog->target;
    char *data = catalog->data_folder, root[PATH_MAX], path[PATH_MAX];
    char *folder = catalog->folders[CATALOG_SHIPPED_FOLDER];

    if (target->data_folder)
        snprintf(data, PATH_MAX, "%s", target->data_folder);
    else if (install_path(data, INSTALL_DATA, "", err) < 0)
        return -1;
    if (!join(root, data, "perfgroups", "") || !join(folder, root, target->architecture, "") ||
        !join(path, folder, "events.table", ""))
        return error_system(err, ENAMETOOLONG, "the folder of the groups");
    if (event_table_open(&catalog->table, path, err) < 0)
        return err->code == ENOENT ? refuse_architecture(root, target->architecture, err) : -1;
    catalog->core = event_table_class(&catalog->table, "PMC");
    return catalog->core ? 0 : error_set(err, "%s lacks the class PMC", path);
}

int catalog_open(struct catalog *catalog, const struct event_target *target, struct error *err)
{
    const char *home = secure_getenv("HOME");
    struct site site;
    *catalog = (struct catalog){.target = target, .lazy = calloc(1, sizeof *catalog->lazy)};
    if (!catalog->lazy)
        return error_no_memory(err);
    if (site_load(&site, err) < 0)
        return -1;
    if (*site.groups &&
        !join(catalog->folders[CATALOG_SITE_FOLDER], site.groups, target->architecture, ""))
        return error_system(err, ENAMETOOLONG, "the folder of the site's groups");
    if (home && *home)
        join(catalog->folders[CATALOG_USER_FOLDER], home, ".likwid/groups/", target->architecture);
    if (open_table(catalog, err) < 0)
        return -1;
    return target->on_paper ? 0 : pmu_list_read(&catalog->pmus, err);
}

void catalog_close(struct catalog *catalog)
{
    event_table_close(&catalog->table);
    pmu_list_clear(&catalog->pmus);
    for (int i = 0; catalog->lazy && i < LIST_COUNT; i++)
        name_list_close(&catalog->lazy->lists[i]);
    free(catalog->lazy);
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

static bool has_group(const char *folder, const char *name, const char *suffix,
                      char path[static PATH_MAX])
{
    return *folder && join(path, folder, name, suffix) && is_file(path);
}

bool catalog_find_group(const struct catalog *catalog, const char *name, char path[static PATH_MAX])
{
    const char *suffix = strrchr(name, '.'), *shipped = catalog->folders[CATALOG_SHIPPED_FOLDER];
    if (snprintf(path, PATH_MAX, "%s", name) >= PATH_MAX)
        return false;
    /* What is meant as a path counts as one, so that the error is about the file. */
    if ((suffix && strcasecmp(suffix, ".txt") == 0) || name[0] == '/' || name[0] == '.')
        return true;
    if (strchr(name, '/'))
        return is_file(name);
    /* A shipped NAME.txt spells out the usual units for other tools; NAME.each covers any. */
    return has_group(catalog->folders[CATALOG_USER_FOLDER], name, ".txt", path) ||
           has_group(catalog->folders[CATALOG_SITE_FOLDER], name, ".txt", path) ||
           has_group(shipped, name, ".each", path) || has_group(shipped, name, ".txt", path);
}

void catalog_list_groups(const struct catalog *catalog, struct strlist *names)
{
    for (int i = 0; i < CATALOG_FOLDER_COUNT; i++)
        list_folder(catalog->folders[i], ".txt", names);
    ARRAY_SORT(names->items, names->count, compare_names);
}

void catalog_list_events(const struct catalog *catalog, struct strlist *names)
{
    for (size_t i = 0; i < catalog->table.event_count; i++) {
        const char *others = definition_get(&catalog->table.events[i], "also");
        strlist_add(names, catalog->table.events[i].name);
        strlist_split(names, others ? others : "", ",");
    }
}

const struct definition *catalog_class_of_pmu(const struct catalog *catalog, const char *pmu)
{
    const struct definition *found = NULL;
    if (pmu_is_core_name(pmu))
        return catalog->core;
    for (size_t i = 0; i < catalog->table.class_count; i++) {
        const struct definition *class = &catalog->table.classes[i];
        const char *family = definition_get(class, "pmu");
        if (family && pmu_in_family(pmu, family) && !definition_get(found, "counters"))
            found = class;
    }
    return found;
}

bool catalog_has_unit(const struct catalog *catalog, const struct definition *class, int unit)
{
    const char *family = definition_get(class, "pmu");
    if (catalog->target->on_paper)
        return unit < definition_number(class, "units", 0);
    for (const struct pmu *pmu = NULL; (pmu = pmu_list_next(&catalog->pmus, family, pmu));)
        if (pmu_unit(&catalog->pmus, family, pmu) == unit)
            return true;
    return false;
}

int catalog_unit_limit(const struct catalog *catalog, const struct definition *class)
{
    const char *family = definition_get(class, "pmu");
    int limit = catalog->target->on_paper ? (int)definition_number(class, "units", 0) : 0;
    for (const struct pmu *pmu = NULL; (pmu = pmu_list_next(&catalog->pmus, family, pmu));) {
        int unit = pmu_unit(&catalog->pmus, family, pmu);
        if (unit >= limit)
            limit = unit + 1;
    }
    return limit;
}

int catalog_kernel_unit(const struct catalog *catalog, const struct definition *definition,
                        int unit)
{
    const char *order = definition_get(definition, "order");
    int count = 0, number = unit;
    for (char *end; order && *order; order = end + (*end != '\0'), count++) {
        int listed = (int)strtol(order, &end, 10);
        if (count == unit)
            number = listed;
    }
    return count && count == catalog_unit_limit(catalog, definition) ? number : unit;
}
