/* Keeps the runs of a TRACEDIR apart, and has the trace converted at the end. See trace/clerk.h. */
#include "base/array.h"
#include "base/folder.h"
#include "base/keyset.h"
#include "launch/shelf.h"
#include "runtime/profiler/writer.h"
#include "trace/clerk.h"
#include "trace/raw.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_PAUSES = 3000, PAUSE_MICROSECONDS = 10000 };

/* A user may well have a folder with the name that OTF2 gives to that of its events. */
static bool is_archive(const char *folder)
{
    DIR *listing = opendir(folder);
    bool has_own = false, has_other = false;
    for (const struct dirent *entry; listing && !has_other && (entry = readdir(listing));) {
        const char *suffix = entry->d_name + strspn(entry->d_name, "0123456789");
        if (strcmp(suffix, ".evt") == 0 || strcmp(suffix, ".def") == 0)
            has_own = true;
        else
            has_other = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    }
    if (listing)
        closedir(listing);
    return has_own && !has_other;
}

static enum shelf_item sort_name(const char *name)
{
    static const char *const own[] = {RAW_OPEN_FOLDER, RAW_WHOLE_FOLDER, "traces.otf2",
                                      "traces.def", "traces.json"};
    for (size_t i = 0; i < ARRAY_LENGTH(own); i++)
        if (strcmp(name, own[i]) == 0)
            return SHELF_RESULT;
    return strcmp(name, "traces") == 0 && is_archive(name) ? SHELF_RESULT : SHELF_OTHER;
}

/* The converter inherits the lock. Where there are no locks, it does without. */
static int await_other_clerks(const char *markers, struct error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.lock", markers);
    int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW, 0666);
    for (int i = 0; i < LOCK_PAUSES; i++) {
        if (fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 || errno != EAGAIN)
            return 0;
        usleep(PAUSE_MICROSECONDS);
    }
    return error_set(err, "another process is still converting the trace");
}

static bool is_process_file(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && (strcmp(suffix, RAW_DONE) == 0 || strcmp(suffix, RAW_RUNNING) == 0);
}

static void add_ranks(struct keyset *ranks, const struct strlist *names)
{
    for (size_t i = 0; i < names->count; i++) {
        long rank = strtol(names->items[i], NULL, 10);
        keyset_add(ranks, &rank, sizeof rank);
    }
}

static bool has_all_ranks(const struct strlist *names, int size)
{
    struct keyset ranks = {0};
    struct strlist earlier = {0};
    folder_list(&earlier, RAW_WHOLE_FOLDER, "*+*");
    add_ranks(&ranks, names);
    add_ranks(&ranks, &earlier);
    bool has_all = (long)ranks.count >= size;
    keyset_clear(&ranks);
    strlist_clear(&earlier);
    return has_all;
}

/* File by file, since a process may start meanwhile. Readers expect the streams to move first. */
static int move_files(const struct strlist *names, struct error *err)
{
    mkdir(RAW_WHOLE_FOLDER, 0777);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < names->count; i++) {
            char from[PATH_MAX], to[PATH_MAX];
            snprintf(from, sizeof from, RAW_OPEN_FOLDER "/%s", names->items[i]);
            snprintf(to, sizeof to, RAW_WHOLE_FOLDER "/%s", names->items[i]);
            if (is_process_file(names->items[i]) == pass && rename(from, to) < 0)
                return error_system(err, errno, "cannot move %s", from);
        }
    }
    rmdir(RAW_OPEN_FOLDER);
    return 0;
}

/* The converter inherits the shelf's lock too, so that no later run moves the files meanwhile. */
static int convert(const char *converter, const struct shelf *shelf, struct error *err)
{
    const char *output = strstr(basename(converter), "json") ? "traces.json" : ".";
    for (size_t i = 0; i < ARRAY_LENGTH(CLERK_CONVERTED); i++)
        unlink(CLERK_CONVERTED[i]);
    fcntl(shelf->lock, F_SETFD, 0);
    execl(converter, converter, "-program", WRITER_PROGRAM, "-o", output, RAW_WHOLE_FOLDER, NULL);
    return error_system(err, errno, "cannot run %s", converter);
}

/* Returns -1 or the exit status. */
static int conclude(const struct shelf *shelf, struct run_id run, const char *markers,
                    const char *converter, struct error *err)
{
    struct strlist names = {0};
    int status = await_other_clerks(markers, err);
    if (status == 0 && folder_list(&names, RAW_OPEN_FOLDER, "*+*") < 0 && errno != ENOENT)
        status = error_system(err, errno, "cannot read " RAW_OPEN_FOLDER);
    /* If there are no markers after the listing, all that it has is of processes that are over. */
    if (status == 0 && names.count && access(markers, F_OK) < 0)
        status = !has_all_ranks(&names, run.size) ? CLERK_LACKS_RANKS
                 : move_files(&names, err) < 0    ? -1
                                                  : convert(converter, shelf, err);
    strlist_clear(&names);
    return status;
}

int main(int argc, char **argv)
{
    struct error err;
    struct shelf shelf;
    struct run_id run;
    if (argc != 7 || !run_id_parse(argv[4], &run)) {
        fputs(CLERK_FILE ": a traced program starts this; it is not a command\n", stderr);
        return EXIT_FAILURE;
    }
    int status = chdir(argv[2]) < 0 ? error_system(&err, errno, "cannot enter %s", argv[2])
                                    : shelf_open(&shelf, argv[2], argv[3], run, sort_name, &err);
    if (status == 0 && *shelf.prefix)
        status = CLERK_OVERTAKEN;
    if (status == 0 && strcmp(argv[1], CLERK_CONCLUDE) == 0)
        status = conclude(&shelf, run, argv[5], argv[6], &err);
    if (status < 0)
        fprintf(stderr, "TAU: %s\n", err.message);
    return status < 0 ? CLERK_HAS_TOLD : status;
}
