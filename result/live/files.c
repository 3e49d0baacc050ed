/* Finds live records. */
#include "base/folder.h"
#include "result/live/entries.h"
#include "result/live/mapped.h"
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
    struct {
        struct live_header header;
        struct live_process process;
    } start = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_system(err, errno, "cannot read %s", path);
    size_t size = mapped_copy_start(fd, &start, sizeof start);
    close(fd);
    if (size < sizeof start.header)
        return error_set(err, "%s: the record is cut short", path);
    if (live_check_header(&start.header, err) < 0)
        return error_context(err, "%s", path);
    *owner = (struct live_owner){start.header.rank, (long)start.header.pid, start.header.started};
    if (live_is_sound_process(&start.process))
        owner->process = start.process;
    return 0;
}

bool live_is_in_use(const char *path)
{
    struct flock holder = {.l_type = F_WRLCK};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    fcntl(fd, F_OFD_GETLK, &holder);
    close(fd);
    return holder.l_type != F_UNLCK;
}

int live_remove(const char *record)
{
    char samples[PATH_MAX];
    /* The record goes first: without its samples it would pass for one that had none. */
    int status = unlink(record), cause = errno;
    if ((status == 0 || cause == ENOENT) && live_samples_path(samples, record))
        unlink(samples);
    errno = cause;
    return status;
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
