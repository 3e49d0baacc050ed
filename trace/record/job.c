#include "trace/record/job.h"

#include "base/host.h"
#include "base/keyset.h"
#include "launch/rank.h"
#include "trace/raw.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *path_of(char path[static PATH_MAX], const char *directory, const char *folder)
{
    snprintf(path, PATH_MAX, "%s/%s", directory, folder);
    return path;
}

struct raw_file {
    const char *name;
    long rank;
    bool running; /* by its name */
    bool local;
    pid_t pid;
};

static bool next_file(DIR *listing, struct raw_file *file)
{
    char host[HOST_NAME_SIZE], *end;
    host_name(host);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *plus = strrchr(entry->d_name, '+');
        *file = (struct raw_file){entry->d_name, strtol(entry->d_name, &end, 10)};
        if (*end++ != '-' || !plus || plus < end)
            continue;
        file->local = (size_t)(plus - end) == strlen(host) && strncmp(end, host, strlen(host)) == 0;
        file->pid = (pid_t)strtol(plus + 1, &end, 10);
        file->running = strcmp(end, RAW_RUNNING) == 0;
        return true;
    }
    return false;
}

/* A file with our own number is from before exec(). */
static bool is_alive_here(const struct raw_file *file)
{
    return file->running && file->local && file->pid > 0 && file->pid != getpid() &&
           (kill(file->pid, 0) == 0 || errno != ESRCH);
}

/* Removes the files of one rank, and of all from `beyond` on, unless the rank is still at work. */
static void clear(const char *path, long rank, long beyond)
{
    DIR *listing = opendir(path);
    struct raw_file file;
    bool at_work = false;
    if (!listing)
        return;
    while (next_file(listing, &file))
        at_work |= file.rank == rank && is_alive_here(&file);
    rewinddir(listing);
    while (!at_work && next_file(listing, &file))
        if (file.rank == rank || file.rank >= beyond)
            unlinkat(dirfd(listing), file.name, 0);
    closedir(listing);
}

void job_join(const char *directory, int rank)
{
    char path[PATH_MAX];
    clear(path_of(path, directory, RAW_OPEN_FOLDER), rank,
          rank == 0 ? rank_read().job_size : LONG_MAX);
    if (rank != 0)
        return;
    clear(path_of(path, directory, RAW_WHOLE_FOLDER), 0, 0);
    rmdir(path);
}

/* Children often end by _exit(), which other hosts cannot tell. */
static void declare_done(DIR *listing, const struct raw_file *file)
{
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s" RAW_DONE, (int)(strlen(file->name) - strlen(RAW_RUNNING)),
             file->name);
    renameat(dirfd(listing), file->name, dirfd(listing), name);
}

enum job_state job_leave(const char *directory)
{
    char path[PATH_MAX], whole[PATH_MAX];
    DIR *listing = opendir(path_of(path, directory, RAW_OPEN_FOLDER));
    struct keyset ranks = {0};
    struct raw_file file;
    bool running = !listing;
    while (next_file(listing, &file)) {
        keyset_add(&ranks, &file.rank, sizeof file.rank);
        if (file.running && file.local && !is_alive_here(&file))
            declare_done(listing, &file);
        else
            running |= file.running;
    }
    bool complete = (long)ranks.count >= rank_read().job_size;
    keyset_clear(&ranks);
    if (listing)
        closedir(listing);
    if (running || !complete)
        return running ? JOB_RUNNING : JOB_INCOMPLETE;
    /* Of several that end at once, one wins. */
    if (rename(path, path_of(whole, directory, RAW_WHOLE_FOLDER)) == 0)
        return JOB_WHOLE;
    return errno == ENOENT ? JOB_RUNNING : JOB_INCOMPLETE;
}
