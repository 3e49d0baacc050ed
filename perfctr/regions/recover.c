/* --recover: each launcher has left a folder of its own inside the one that --record-dir named. */
#include "base/array.h"
#include "base/folder.h"
#include "perfctr/regions/folder.h"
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
    struct run_id run;
    int repeat;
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
    if (!records_folder_parse(name, &remains.run, &remains.repeat))
        remains.run = remains.owner.process.run;
    /* Even without records, a repeat shows that the one before it was finished. */
    bool empty = remains.paths.count == 0 && remains.repeat == 0;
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

/* By repeat, by rank, and then the latest first. */
static int compare_remains(const void *left, const void *right)
{
    const struct remains *a = left, *b = right;
    if (a->repeat != b->repeat)
        return a->repeat < b->repeat ? -1 : 1;
    if (a->owner.rank != b->owner.rank)
        return a->owner.rank < b->owner.rank ? -1 : 1;
    return (a->owner.started < b->owner.started) - (a->owner.started > b->owner.started);
}

static uint64_t microseconds_of(const struct remains *remains)
{
    return remains->run.started ? remains->run.started : remains->owner.started / 1000;
}

static struct run_id latest_run(const struct remains_list *list)
{
    const struct remains *latest = NULL;
    for (const struct remains *at = list->items; at < list->items + list->count; at++)
        if (at->paths.count && (!latest || microseconds_of(at) > microseconds_of(latest)))
            latest = at;
    return latest ? latest->run : (struct run_id){0};
}

/* Empties the remains that must not be added to the run, and names them. */
static void keep_to_run(struct remains_list *list, struct run_id run)
{
    int last_repeat = 0, last_rank = RESULT_NONE;
    for (size_t i = 0; i < list->count; i++)
        if (run_id_equal(list->items[i].run, run))
            last_repeat = list->items[i].repeat;
    for (struct remains *at = list->items; at < list->items + list->count; at++) {
        if (!at->paths.count)
            continue;
        /* Without an identity, a rank that comes twice is all that tells two runs apart. */
        if (!run_id_equal(at->run, run) ||
            (!run.started && last_rank != RESULT_NONE && at->owner.rank == last_rank)) {
            strlist_addf(list->notes, "an earlier run is left out; read it with --recover %s",
                         at->folder);
        } else if (last_repeat > 0 && at->repeat == last_repeat && last_rank != RESULT_NONE) {
            strlist_addf(list->notes,
                         "run %d was cut short, and is left out of the mean; read it with "
                         "--recover %s",
                         last_repeat + 1, at->folder);
        } else {
            last_rank = at->owner.rank;
            continue;
        }
        strlist_clear(&at->paths);
    }
}

/* Records go to the last rank that has their number, so a further repeat needs one of its own. */
static int read_repeat(struct result *result, const struct strlist *paths, struct error *err)
{
    if (result->rank_count) {
        struct result_rank before = result->ranks[result->rank_count - 1];
        struct result_rank *rank = result_add_rank(
            result, before.rank, result_string(result, before.host), before.machine, err);
        if (!rank)
            return -1;
        rank->repeat = before.repeat + 1;
    }
    return paths->failed ? error_no_memory(err) : live_read_all(result, paths, err);
}

static int read_remains(struct result *result, struct remains_list *list, struct error *err)
{
    struct strlist paths = {0};
    struct error later;
    int status = 0;
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_remains);
    struct run_id run = latest_run(list);
    keep_to_run(list, run);
    for (size_t i = 0; i < list->count; i++) {
        strlist_extend(&paths, &list->items[i].paths);
        if (!paths.count ||
            (i + 1 < list->count && list->items[i + 1].repeat == list->items[i].repeat))
            continue;
        if (read_repeat(result, &paths, status < 0 ? &later : err) < 0)
            status = -1;
        strlist_clear(&paths);
    }
    result->run = run;
    return status;
}

/* Returns 1 if the folder holds no records at all. */
static int read_subfolders(struct result *result, const char *folder, struct error *err)
{
    struct remains_list list = {.notes = &result->notes};
    bool has_records = false;
    int status = find_remains(&list, folder, err);
    for (size_t i = 0; i < list.count; i++)
        has_records |= list.items[i].paths.count > 0;
    if (status == 0)
        status = has_records ? read_remains(result, &list, err) : 1;
    for (size_t i = 0; i < list.count; i++) {
        free(list.items[i].folder);
        strlist_clear(&list.items[i].paths);
    }
    free(list.items);
    return status;
}

static struct run_id run_of(const char *record)
{
    struct live_owner owner = {0};
    live_peek(record, &owner, &(struct error){0});
    return owner.process.run;
}

/* A launcher's folder holds one run. Records that were put together elsewhere may be of several. */
static int read_folder(struct result *result, const char *folder, const struct strlist *paths,
                       struct error *err)
{
    char absolute[PATH_MAX];
    struct strlist chosen = {0};
    struct run_id run;
    int repeat;
    bool is_one_run =
        realpath(folder, absolute) && records_folder_parse(basename(absolute), &run, &repeat);
    if (!is_one_run)
        run = run_of(paths->items[paths->count - 1]);
    for (size_t i = 0; i < paths->count; i++)
        if (is_one_run || run_id_equal(run_of(paths->items[i]), run))
            strlist_add(&chosen, paths->items[i]);
        else
            strlist_addf(&result->notes, "%s is not of the latest run, and is left out",
                         paths->items[i]);
    int status = read_repeat(result, &chosen, err);
    result->run = run;
    strlist_clear(&chosen);
    return status;
}

int regions_recover(struct result *result, const char *folder, struct error *err)
{
    struct strlist paths = {0};
    int status = live_list(&paths, folder, err);
    if (status == 0)
        status = paths.count ? read_folder(result, folder, &paths, err)
                             : read_subfolders(result, folder, err);
    strlist_clear(&paths);
    if (status > 0)
        return error_set(err, "%s holds no readable records; a run that ends normally leaves none",
                         folder);
    for (size_t i = 0; i < result->rank_count; i++)
        result->ranks[i].is_unfinished = true;
    struct error later;
    if (result->expected_ranks && units_add_up(result, 0, status < 0 ? &later : err) < 0)
        status = -1;
    const struct result_rank *last =
        result->rank_count ? &result->ranks[result->rank_count - 1] : NULL;
    if (!result->expected_ranks && last && last->rank > result->ranks->rank)
        result->expected_ranks = last->rank + 1;
    return status;
}
