#include "launch/roster_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int roster_open_lock(const char *folder)
{
    char path[PATH_MAX + sizeof "/lock"];
    snprintf(path, sizeof path, "%s/lock", folder);
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
}

int roster_lock(int fd, off_t byte, short type)
{
    struct flock lock = {.l_type = type, .l_start = byte, .l_len = 1};
    return fcntl(fd, F_OFD_SETLK, &lock) == 0 ? 0 : errno == EACCES ? EAGAIN : errno;
}

bool roster_is_going(int lock, struct run_id run)
{
    struct flock holder = {.l_type = F_WRLCK, .l_start = (off_t)run.started, .l_len = 1};
    return fcntl(lock, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
}

bool roster_read_link(int folder, const char *name, struct run_id *run)
{
    char text[RUN_ID_SIZE] = "";
    (void)!readlinkat(folder, name, text, sizeof text - 1);
    return run_id_parse(text, run);
}

int roster_visit_runs(int folder, void (*visit)(long number, struct run_id run, void *context),
                      void *context)
{
    struct dirent **entries;
    int count = scandirat(folder, ".", &entries, NULL, NULL);
    for (int i = 0; i < count; i++) {
        char *end;
        struct run_id run;
        long number = strtol(entries[i]->d_name, &end, 10);
        /* A link that is no run's still has its number. */
        if (number > 0 && number < LONG_MAX && !*end) {
            roster_read_link(folder, entries[i]->d_name, &run);
            visit(number, run, context);
        }
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    return count < 0 ? -1 : 0;
}

int roster_list_rank(const char *rank_folder, struct strlist *records)
{
    DIR *listing = opendir(rank_folder);
    if (!listing) {
        records->failed |= errno != ENOENT && errno != ENOTDIR;
        return records->failed ? -1 : 0;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char link[PATH_MAX + NAME_MAX], record[PATH_MAX];
        snprintf(link, sizeof link, "%s/%s", rank_folder, entry->d_name);
        if (*entry->d_name == 'r' && realpath(link, record))
            strlist_add(records, record);
    }
    closedir(listing);
    return records->failed ? -1 : 0;
}
