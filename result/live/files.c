/* Finds live records. */
#include "base/folder.h"
#include "result/live/entries.h"
#include "result/live/record.h"
#include "result/live/sample_format.h"

#include <errno.h>
#include <fcntl.h>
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
    const char *path;
    uint64_t started;
};

static int compare_ages(const void *left, const void *right)
{
    const struct dated_path *a = left, *b = right;
    return a->started != b->started ? (a->started < b->started ? -1 : 1) : strcmp(a->path, b->path);
}

int live_list(struct strlist *paths, const char *folder, struct error *err)
{
    struct strlist names = {0}, found = {0};
    int status = folder_list(&names, folder, LIVE_PREFIX "*" LIVE_SUFFIX) < 0
                     ? error_system(err, errno, "cannot read %s", folder)
                     : 0;
    struct dated_path *dated = calloc(names.count + 1, sizeof *dated);
    for (size_t i = 0;
         dated && i < names.count && strlist_addf(&found, "%s/%s", folder, names.items[i]) == 0;
         i++) {
        /* Whoever reads a damaged one will say so. */
        struct live_owner owner = {0};
        live_peek(found.items[i], &owner, &(struct error){0});
        dated[i] = (struct dated_path){found.items[i], owner.started};
    }
    if (dated)
        qsort(dated, found.count, sizeof *dated, compare_ages);
    for (size_t i = 0; dated && i < found.count; i++)
        strlist_add(paths, dated[i].path);
    if (!dated || found.failed || paths->failed)
        status = error_no_memory(err);
    free(dated);
    strlist_clear(&found);
    strlist_clear(&names);
    return status;
}
