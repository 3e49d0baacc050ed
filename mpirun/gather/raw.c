#include "mpirun/gather/raw.h"

#include "base/folder.h"
#include "base/keyed.h"
#include "mpirun/gather/folder.h"
#include "mpirun/gather/remains.h"
#include "result/runfile.h"
#include "result/units.h"

#include <errno.h>

static int compare_names(const void *left, const void *right)
{
    return strverscmp(basename(*(char *const *)left), basename(*(char *const *)right));
}

/* Adds the paths that match, in any of the folders, in the order of their names. */
static int list_paths(struct strlist *paths, const struct strlist *folders, const char *pattern,
                      struct error *err)
{
    for (size_t i = 0; i < folders->count; i++) {
        SCOPED(strlist_clear) struct strlist names = {0};
        if (folder_list(&names, folders->items[i], pattern) < 0 && errno != ENOENT)
            return error_system(err, errno, "cannot read %s", folders->items[i]);
        for (size_t n = 0; n < names.count; n++)
            strlist_addf(paths, "%s/%s", folders->items[i], names.items[n]);
    }
    if (folders->count > 1)
        ARRAY_SORT(paths->items, paths->count, compare_names);
    return paths->failed ? error_no_memory(err) : 0;
}

struct strlist *raw_find_host(struct raw_hosts *hosts, const void *key, size_t size)
{
    return keyed_element(&hosts->names, key, size, &hosts->folders, &hosts->count,
                         (size_t)hosts->repeats * sizeof *hosts->folders);
}

int raw_list_hosts(struct raw_hosts *hosts, int repeat, const struct strlist *stores,
                   struct error *err)
{
    SCOPED(strlist_clear) struct strlist trusted = {0}, paths = {0};
    for (size_t i = 0; i < stores->count; i++)
        if (i == 0 || folder_is_trusted(stores->items[i]))
            strlist_add(&trusted, stores->items[i]);
    if (list_paths(&paths, &trusted, FOLDER_HOST_PREFIX "[0-9]*.*", err) < 0)
        return -1;
    /* The first release kept all raw files in the folder itself. */
    bool is_flat = !paths.count;
    if (is_flat)
        strlist_add(&paths, stores->items[0]);
    /* A machine that is listed under two names has two folders, and its sockets count once. */
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = is_flat ? "" : strchr(basename(paths.items[i]), '.');
        struct strlist *folders = raw_find_host(hosts, name, strlen(name));
        if (!folders || strlist_add(&folders[repeat], paths.items[i]) < 0)
            return error_no_memory(err);
    }
    return trusted.failed || paths.failed ? error_no_memory(err) : 0;
}

void raw_hosts_clear(struct raw_hosts *hosts)
{
    for (size_t i = 0; i < hosts->count * (size_t)hosts->repeats; i++)
        strlist_clear(&hosts->folders[i]);
    free(hosts->folders);
    keyset_clear(&hosts->names);
    *hosts = (struct raw_hosts){0};
}

static int read_remains(struct result *result, const char *folder, struct strlist *damage,
                        struct error *err)
{
    size_t size;
    char *data = remains_to_raw_file(folder, &size, damage);
    if (!data)
        return 0;
    FILE *in = fmemopen(data, size, "r");
    int status = in ? runfile_read(result, in, folder, NULL, NULL, err) : error_no_memory(err);
    if (in)
        fclose(in);
    free(data);
    return status;
}

/* Reads the entries that end in `suffix`, of the ranks that are not yet `taken`. */
static int read_entries(struct result *result, const struct strlist *paths, const char *suffix,
                        struct keyset *taken, struct strlist *damage)
{
    SCOPED(runfile_memo_clear) struct runfile_memo memo = {0};
    for (size_t i = 0; i < paths->count; i++) {
        char *rest;
        const char *path = paths->items[i];
        long rank = strtol(basename(path) + strlen(FOLDER_RANK_PREFIX), &rest, 10);
        if (strcmp(rest, suffix) != 0 || keyset_find(taken, &rank, sizeof rank) >= 0)
            continue;
        struct error cause;
        size_t known = result->rank_count;
        int status = *suffix ? runfile_load_alike(result, path, &memo, &cause)
                             : read_remains(result, path, damage, &cause);
        if (status < 0 && damage->count < RAW_NAMED_DAMAGES)
            strlist_add(damage, cause.message);
        if (result->rank_count > known && keyset_add(taken, &rank, sizeof rank) < 0)
            return -1;
    }
    return 0;
}

static int compare_ranks(const void *left, const void *right)
{
    const struct result_rank *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

int raw_read_host(struct result *result, const struct strlist *folders, struct strlist *damage,
                  struct error *err)
{
    SCOPED(strlist_clear) struct strlist paths = {0};
    SCOPED(keyset_clear) struct keyset taken = {0};
    size_t first = result->rank_count;
    if (list_paths(&paths, folders, FOLDER_RANK_PREFIX "[0-9]*", err) < 0)
        return -1;
    if (read_entries(result, &paths, ".run", &taken, damage) < 0 ||
        read_entries(result, &paths, "", &taken, damage) < 0)
        return error_no_memory(err);
    if (result->rank_count == first)
        return 0;
    qsort(result->ranks + first, result->rank_count - first, sizeof *result->ranks, compare_ranks);
    return units_add_up(result, first, err);
}
