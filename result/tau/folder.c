#include "result/tau/folder.h"

#include "base/array.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int tau_path(char path[static PATH_MAX], const char *folder, const char *prefix, struct tau_id id,
             struct error *err)
{
    bool here = strcmp(folder, ".") == 0;
    if (snprintf(path, PATH_MAX, "%s%s%s.%d.%d.%d", here ? "" : folder, here ? "" : "/", prefix,
                 id.node, id.context, id.thread) >= PATH_MAX)
        return error_system(err, ENAMETOOLONG, "%s", folder);
    return 0;
}

bool tau_parse_id(const char *name, const char *prefix, struct tau_id *id)
{
    enum { MOST_DIGITS = 9 };
    int *parts[] = {&id->node, &id->context, &id->thread};
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return false;
    name += strlen(prefix);
    for (size_t i = 0; i < ARRAY_LENGTH(parts); i++) {
        size_t digits = *name == '.' ? strspn(++name, "0123456789") : 0;
        if (!digits || digits > MOST_DIGITS || (digits > 1 && *name == '0'))
            return false;
        *parts[i] = (int)strtol(name, NULL, 10);
        name += digits;
    }
    return !*name;
}

int tau_compare_ids(const void *left, const void *right)
{
    const struct tau_id *a = left, *b = right;
    return a->node != b->node         ? a->node - b->node
           : a->context != b->context ? a->context - b->context
                                      : a->thread - b->thread;
}

/* Lists the folder's files, and adds the paths of its MULTI__ folders to `below`. */
static int list(struct tau_folder *folder, const char *prefix, struct strlist *below,
                struct error *err)
{
    DIR *stream = opendir(folder->path);
    if (!stream)
        return errno == ENOTDIR ? 0 : error_system(err, errno, "cannot read %s", folder->path);
    bool failed = false;
    for (struct dirent *entry; !failed && (entry = readdir(stream));) {
        struct tau_id id, *slot;
        if (tau_parse_id(entry->d_name, prefix, &id)) {
            if ((slot = ARRAY_APPEND(folder->ids, folder->count)))
                *slot = id;
            failed = !slot;
        } else if (below && !strncmp(entry->d_name, TAU_METRIC_FOLDER, strlen(TAU_METRIC_FOLDER))) {
            failed = strlist_addf(below, "%s/%s", folder->path, entry->d_name) < 0;
        }
    }
    closedir(stream);
    if (folder->count)
        qsort(folder->ids, folder->count, sizeof *folder->ids, tau_compare_ids);
    return failed ? error_no_memory(err) : 0;
}

static void drop(struct tau_folders *folders, size_t index)
{
    if (folders->items[index].path)
        free(folders->items[index].ids);
    free(folders->items[index].path);
    memmove(&folders->items[index], &folders->items[index + 1],
            (--folders->count - index) * sizeof *folders->items);
}

/* Only the run's own folder has a list of those `below` it. */
static int add(struct tau_folders *folders, const char *path, const char *prefix,
               struct strlist *below, struct error *err)
{
    struct tau_folder *folder = ARRAY_APPEND(folders->items, folders->count);
    if (!folder || !(folder->path = strdup(path)))
        return error_no_memory(err);
    folder->metric = below ? NULL : basename(folder->path) + strlen(TAU_METRIC_FOLDER);
    if (list(folder, prefix, below, err) < 0)
        return -1;
    if (!folder->count)
        drop(folders, folders->count - 1);
    return 0;
}

static int compare_metrics(const void *left, const void *right)
{
    const char *a = basename(*(char *const *)left), *b = basename(*(char *const *)right);
    int time = !strcmp(b, TAU_METRIC_FOLDER "TIME") - !strcmp(a, TAU_METRIC_FOLDER "TIME");
    return time ? time : strcmp(a, b);
}

static double written_at(const struct tau_folder *folder, const char *prefix)
{
    char path[PATH_MAX];
    struct stat status;
    struct error err;
    if (tau_path(path, folder->path, prefix, folder->ids[0], &err) < 0 || stat(path, &status) < 0)
        return 0;
    return (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
}

int tau_folders_scan(struct tau_folders *folders, const char *directory, const char *prefix,
                     struct error *err)
{
    struct strlist below = {0};
    *folders = (struct tau_folders){0};
    int status = add(folders, directory, prefix, &below, err);
    size_t own = folders->count;
    if (below.count)
        qsort(below.items, below.count, sizeof *below.items, compare_metrics);
    for (size_t i = 0; i < below.count && status == 0; i++)
        status = add(folders, below.items[i], prefix, NULL, err);
    strlist_clear(&below);
    if (status < 0) {
        tau_folders_clear(folders);
        return -1;
    }
    /* A run writes one layout or the other, so with both there were two runs. */
    if (own && folders->count > 1) {
        if (written_at(&folders->items[0], prefix) < written_at(&folders->items[1], prefix))
            drop(folders, 0);
        else
            while (folders->count > 1)
                drop(folders, 1);
    }
    return 0;
}

void tau_folders_clear(struct tau_folders *folders)
{
    while (folders->count)
        drop(folders, folders->count - 1);
    free(folders->items);
    folders->items = NULL;
}
