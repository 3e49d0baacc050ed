/* --recover: each launcher has left a folder of its own inside the one that --record-dir named. */
#include "base/array.h"
#include "base/folder.h"
#include "perfctr/regions/regions.h"
#include "result/live/format.h"
#include "result/live/record.h"
#include "result/units.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The folder that one launcher left, with its records. */
struct remains {
    char *folder;
    struct strlist paths;
    struct live_owner owner; /* of its oldest record */
};

struct remains_list {
    struct remains *items;
    size_t count;
    struct strlist *notes;
};

/* In a folder that all may write to, another user could plant a run that passes for the latest. */
static bool is_planted(const char *folder, const char *parent)
{
    struct stat inner, outer;
    return lstat(folder, &inner) == 0 && stat(parent, &outer) == 0 && inner.st_uid != geteuid() &&
           inner.st_uid != outer.st_uid;
}

static int look_into(struct remains_list *list, const char *parent, const char *name,
                     struct error *err)
{
    struct remains remains = {.owner.rank = RESULT_NONE};
    struct error cause;
    if (asprintf(&remains.folder, "%s/%s", parent, name) < 0)
        return error_no_memory(err);
    if (is_planted(remains.folder, parent))
        strlist_addf(list->notes, "%s is another user's, and is left out", remains.folder);
    else if (live_list(&remains.paths, remains.folder, &cause) < 0 && cause.code != ENOTDIR)
        strlist_add(list->notes, cause.message);
    for (size_t i = 0; i < remains.paths.count && remains.owner.rank == RESULT_NONE; i++)
        live_peek(remains.paths.items[i], &remains.owner, &cause);
    bool empty = remains.paths.count == 0;
    struct remains *added = empty ? NULL : ARRAY_APPEND(list->items, list->count);
    if (added) {
        *added = remains;
        return 0;
    }
    strlist_clear(&remains.paths);
    free(remains.folder);
    return empty ? 0 : error_no_memory(err);
}

static int find_remains(struct remains_list *list, const char *folder, struct error *err)
{
    struct strlist names = {0};
    int status = folder_list(&names, folder, LIVE_PREFIX "*") < 0
                     ? error_system(err, errno, "cannot read %s", folder)
                     : 0;
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = look_into(list, folder, names.items[i], err);
    strlist_clear(&names);
    return status;
}

/* By rank, and then the latest run first. */
static int compare_remains(const void *left, const void *right)
{
    const struct live_owner *a = &((const struct remains *)left)->owner;
    const struct live_owner *b = &((const struct remains *)right)->owner;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->started < b->started) - (a->started > b->started);
}

/* Runs of different times must not be added up. */
static void choose_latest(struct remains_list *list, struct strlist *paths)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_remains);
    for (size_t i = 0; i < list->count; i++) {
        const struct remains *remains = &list->items[i];
        if (i > 0 && remains->owner.rank != RESULT_NONE &&
            remains->owner.rank == remains[-1].owner.rank)
            strlist_addf(list->notes, "an earlier run is left out; read it with --recover %s",
                         remains->folder);
        else
            strlist_extend(paths, &remains->paths);
    }
}

static int list_records(struct strlist *paths, const char *folder, struct strlist *notes,
                        struct error *err)
{
    if (live_list(paths, folder, err) < 0)
        return -1;
    struct remains_list list = {.notes = notes};
    int status = paths->count > 0 ? 0 : find_remains(&list, folder, err);
    choose_latest(&list, paths);
    for (size_t i = 0; i < list.count; i++) {
        free(list.items[i].folder);
        strlist_clear(&list.items[i].paths);
    }
    free(list.items);
    if (status == 0 && paths->count == 0)
        return error_set(err, "%s holds no readable records; a run that ends normally leaves none",
                         folder);
    return paths->failed ? error_no_memory(err) : status;
}

int regions_recover(struct result *result, const char *folder, struct error *err)
{
    struct strlist paths = {0};
    int status = list_records(&paths, folder, &result->notes, err);
    if (status == 0)
        status = live_read_all(result, &paths, err);
    strlist_clear(&paths);
    struct error later;
    if (result->expected_ranks && units_add_up(result, 0, status < 0 ? &later : err) < 0)
        status = -1;
    if (!result->expected_ranks && result->rank_count > 1)
        result->expected_ranks = result->ranks[result->rank_count - 1].rank + 1;
    return status;
}
