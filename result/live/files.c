/* Finds live records. */
#include "base/array.h"
#include "result/live/entries.h"
#include "result/live/record.h"
#include "result/live/sample_format.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int live_peek(const char *path, struct live_owner *owner, struct error *err)
{
    struct live_header header = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_system(err, errno, "cannot read %s", path);
    bool whole = read(fd, &header, sizeof header) == sizeof header;
    close(fd);
    if (!whole)
        return error_set(err, "%s: the record is cut short", path);
    if (live_check_header(&header, err) < 0)
        return error_context(err, "%s", path);
    *owner = (struct live_owner){header.rank, (long)header.pid, header.started};
    return 0;
}

int live_remove(const char *record)
{
    char samples[PATH_MAX];
    if (live_samples_path(samples, record))
        unlink(samples);
    return unlink(record);
}

struct dated_path {
    char *path;
    uint64_t started;
};

static int compare_ages(const void *left, const void *right)
{
    const struct dated_path *a = left, *b = right;
    return a->started != b->started ? (a->started < b->started ? -1 : 1) : strcmp(a->path, b->path);
}

static bool add_path(struct dated_path **dated, size_t *count, const char *folder, const char *name)
{
    char *path;
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        return false;
    struct dated_path *added = ARRAY_APPEND(*dated, *count);
    if (!added) {
        free(path);
        return false;
    }
    /* Whoever reads a damaged one will say so. */
    struct live_owner owner = {0};
    struct error ignored;
    live_peek(path, &owner, &ignored);
    *added = (struct dated_path){path, owner.started};
    return true;
}

int live_list(struct strlist *paths, const char *folder, struct error *err)
{
    DIR *directory = opendir(folder);
    if (!directory)
        return error_system(err, errno, "cannot read %s", folder);
    struct dated_path *dated = NULL;
    size_t count = 0;
    bool enough_memory = true;
    for (const struct dirent *entry; enough_memory && (entry = readdir(directory));)
        if (fnmatch(LIVE_PREFIX "*" LIVE_SUFFIX, entry->d_name, 0) == 0)
            enough_memory = add_path(&dated, &count, folder, entry->d_name);
    closedir(directory);
    if (count > 1)
        qsort(dated, count, sizeof *dated, compare_ages);
    for (size_t i = 0; i < count; i++) {
        strlist_add(paths, dated[i].path);
        free(dated[i].path);
    }
    free(dated);
    return enough_memory && !paths->failed ? 0 : error_no_memory(err);
}
