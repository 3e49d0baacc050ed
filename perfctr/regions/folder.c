#include "perfctr/regions/folder.h"

#include "base/array.h"
#include "base/output.h"
#include "result/live/format.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Less room than this in a temporary folder sends the search on to the next. */
enum { ENOUGH_ROOM = 32 << 20 };

bool records_folder_has_room(const char *folder)
{
    struct statvfs status;
    return folder && access(folder, W_OK | X_OK) == 0 && statvfs(folder, &status) == 0 &&
           (uint64_t)status.f_bavail * status.f_frsize >= ENOUGH_ROOM;
}

/* Memory comes first: on a disk, each write-back makes the program's next store a page fault. */
static const char *local_folder(void)
{
    const char *candidates[] = {"/dev/shm", getenv("TMPDIR")};
    for (size_t i = 0; i < ARRAY_LENGTH(candidates); i++)
        if (records_folder_has_room(candidates[i]))
            return candidates[i];
    return "/tmp";
}

static int make_in(char folder[static PATH_MAX], const char *parent, struct run_id run, int repeat,
                   struct error *err)
{
    char absolute[PATH_MAX], name[RUN_ID_SIZE];
    if (output_make_folder(parent, err) < 0)
        return -1;
    errno = ENAMETOOLONG;
    if (!realpath(parent, absolute) ||
        snprintf(folder, PATH_MAX, "%s/" LIVE_PREFIX "%s.%d.XXXXXX", absolute,
                 run_id_format(name, run), repeat) >= PATH_MAX - NAME_MAX ||
        !mkdtemp(folder))
        return error_system(err, errno, "cannot make a folder for the records in %s", parent);
    return 0;
}

int records_folder_make(char folder[static PATH_MAX], const char *parent, struct run_id run,
                        int repeat, struct error *err)
{
    enum { MOST_ATTEMPTS = 10 };
    /* A program that ends just now removes the parent, if it finds that empty. */
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (make_in(folder, parent ? parent : local_folder(), run, repeat, err) == 0)
            return 0;
        if (err->code != ENOENT)
            break;
    }
    *folder = '\0';
    return -1;
}

bool records_folder_parse(const char *name, struct run_id *run, int *repeat)
{
    char text[RUN_ID_SIZE] = "";
    const char *dot = strchr(name, '.');
    if (dot && strncmp(name, LIVE_PREFIX, strlen(LIVE_PREFIX)) == 0)
        snprintf(text, sizeof text, "%.*s", (int)(dot - name - strlen(LIVE_PREFIX)),
                 name + strlen(LIVE_PREFIX));
    bool tells = run_id_parse(text, run) && dot;
    *repeat = tells ? (int)(strtol(dot + 1, NULL, 10) & INT_MAX) : 0;
    return tells;
}

void records_folder_remove(const char *folder)
{
    DIR *directory = opendir(folder);
    if (!directory)
        return;
    for (const struct dirent *entry; (entry = readdir(directory));)
        unlinkat(dirfd(directory), entry->d_name, 0);
    closedir(directory);
    rmdir(folder);
}
