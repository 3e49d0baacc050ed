#include "mpirun/gather/folder.h"

#include "base/folder.h"
#include "base/output.h"
#include "base/text.h"
#include "perfctr/regions/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define README "README"

/* A rank that ends removes the folders above its own if it finds them empty. */
enum { MOST_ATTEMPTS = 10 };

static int join(char path[static PATH_MAX], const char *folder, const char *name, struct error *err)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX
               ? 0
               : error_system(err, ENAMETOOLONG, "cannot use %.200s", folder);
}

static int write_file(const char *path, const char *data, size_t size, struct error *err)
{
    struct output output;
    if (output_open(&output, path, err) < 0)
        return -1;
    fwrite(data, 1, size, output.stream);
    return output_commit(&output, err);
}

static const char *temporary_folder(const char *given)
{
    return given && *given == '/' ? given : "/tmp";
}

/* Writing the README also shows a quota that is used up. */
static int make_in(char folder[static PATH_MAX], const char *parent, const char *name,
                   struct error *err)
{
    static const char text[] =
        "This folder holds what a job of likwid-mpirun has counted. If the job is over, read it\n"
        "with `likwid-mpirun --recover FOLDER`, and then remove it.\n";
    char absolute[PATH_MAX], readme[PATH_MAX];
    if (!realpath(parent, absolute))
        return error_system(err, errno, "cannot write in %s", parent);
    if (join(folder, absolute, name, err) < 0 || join(readme, folder, README, err) < 0)
        return -1;
    if (mkdir(folder, 0755) < 0)
        return error_system(err, errno, "cannot write in %s", parent);
    if (write_file(readme, text, strlen(text), err) == 0)
        return 0;
    rmdir(folder);
    return -1;
}

int folder_make(char folder[static PATH_MAX], const char *parent, const char *temporary,
                struct strlist *notes, struct error *err)
{
    char name[32];
    unsigned unique;
    if (getentropy(&unique, sizeof unique) < 0)
        return error_system(err, errno, "cannot name a folder");
    snprintf(name, sizeof name, FOLDER_PREFIX "%08x", unique);
    if (parent)
        return output_make_folder(parent, err) < 0 ? -1 : make_in(folder, parent, name, err);

    const char *const parents[] = {".", temporary_folder(temporary), "/dev/shm", NULL};
    for (int needs_room = 1; needs_room >= 0; needs_room--)
        for (const char *const *at = parents; *at; at++) {
            if ((needs_room && !records_folder_has_room(*at)) ||
                make_in(folder, *at, name, err) < 0)
                continue;
            if (at > parents)
                strlist_addf(notes,
                             "the working directory is full or read-only, so the counts wait in "
                             "%s; --record-dir names a folder that outlasts the hosts",
                             *at);
            return 0;
        }
    return error_context(err, "neither here nor in TMPDIR is there a place for the results");
}

char *folder_of_repeat(char path[static PATH_MAX], const char *folder, int repeat)
{
    if (repeat)
        snprintf(path, PATH_MAX, "%s/%s.%d", folder, basename(folder), repeat + 1);
    else
        snprintf(path, PATH_MAX, "%s", folder);
    return path;
}

int folder_make_for_repeat(const char *folder, int repeat, struct error *err)
{
    char path[PATH_MAX], made[PATH_MAX];
    return make_in(made, folder, basename(folder_of_repeat(path, folder, repeat)), err);
}

int folder_count_repeats(const char *folder)
{
    char path[PATH_MAX];
    int count = 1;
    while (count < INT_MAX - 1 && strlen(folder_of_repeat(path, folder, count)) < PATH_MAX - 1 &&
           access(path, F_OK) == 0)
        count++;
    return count;
}

/* In nanoseconds; 0 if it is no job's folder. */
static long double time_made(const char *folder)
{
    char path[PATH_MAX];
    struct stat status;
    if (join(path, folder, README, &(struct error){0}) < 0 || stat(path, &status) < 0)
        return 0;
    return 1e9L * status.st_mtim.tv_sec + status.st_mtim.tv_nsec + 1;
}

bool folder_is_shared(const char *folder)
{
    return time_made(folder) > 0;
}

/* Whether anyone may create that path. Elsewhere a foreign owner comes from a network share. */
static bool is_public(const char *folder)
{
    char parent[PATH_MAX];
    struct stat status;
    return join(parent, folder, "..", &(struct error){0}) < 0 || stat(parent, &status) < 0 ||
           status.st_mode & S_ISVTX;
}

/* Its name shows in the ranks' command lines, so in /tmp another user could be there first. */
bool folder_is_trusted(const char *store)
{
    struct stat status;
    return lstat(store, &status) == 0 && S_ISDIR(status.st_mode) &&
           (status.st_uid == geteuid() || !is_public(store));
}

static bool holds(const char *folder, const char *pattern)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    folder_list(&names, folder, pattern);
    return names.count;
}

void folder_find(char folder[static PATH_MAX], const char *given, struct strlist *notes)
{
    SCOPED(strlist_clear) struct strlist names = {0}, jobs = {0};
    char path[PATH_MAX];
    if (!realpath(given, folder))
        snprintf(folder, PATH_MAX, "%s", given);
    if (text_starts_with(basename(folder), FOLDER_PREFIX) ||
        holds(folder, FOLDER_HOST_PREFIX "[0-9]*.*") || holds(folder, FOLDER_RANK_PREFIX "*.run"))
        return;
    folder_list(&names, folder, FOLDER_PREFIX "*");
    for (size_t i = 0; i < names.count; i++)
        if (join(path, folder, names.items[i], &(struct error){0}) == 0 && folder_is_trusted(path))
            strlist_add(&jobs, path);
    size_t latest = 0;
    for (size_t i = 1; i < jobs.count; i++)
        if (time_made(jobs.items[i]) > time_made(jobs.items[latest]))
            latest = i;
    for (size_t i = 0; i < jobs.count; i++)
        if (i == latest)
            snprintf(folder, PATH_MAX, "%s", jobs.items[i]);
        else
            strlist_addf(notes, "an earlier job is left out; read it with --recover %s",
                         jobs.items[i]);
}

void folder_list_stores(struct strlist *stores, const char *folder, const char *temporary)
{
    const char *const parents[] = {"/dev/shm", temporary_folder(temporary), NULL};
    char absolute[PATH_MAX];
    strlist_add(stores, folder);
    for (const char *const *at = parents; *at; at++)
        if (text_starts_with(basename(folder), FOLDER_PREFIX) && realpath(*at, absolute))
            strlist_add_once(stores, "%s/%s", absolute, basename(folder));
}

/* Makes the host's folder, and gives the path of the rank's entry in it. */
static int prepare_slot(char path[static PATH_MAX], const char *store,
                        const struct folder_slot *slot, const char *suffix, struct error *err)
{
    char name[sizeof slot->host + 32], host[PATH_MAX];
    snprintf(name, sizeof name, FOLDER_HOST_PREFIX "%u.%.*s", slot->first_rank,
             (int)sizeof slot->host - 1, slot->host);
    name[strcspn(name, "/\n")] = '\0';
    if (mkdir(store, 0755) < 0 && errno != EEXIST)
        return error_system(err, errno, "cannot make %s", store);
    if (!folder_is_trusted(store))
        return access(store, F_OK) < 0 ? error_system(err, errno, "cannot make %s", store)
                                       : error_set(err, "%s is not this job's folder", store);
    if (join(host, store, name, err) < 0)
        return -1;
    if (mkdir(host, 0755) < 0 && errno != EEXIST)
        return error_system(err, errno, "cannot make %s", host);
    snprintf(name, sizeof name, FOLDER_RANK_PREFIX "%u%s", slot->rank, suffix);
    return join(path, host, name, err);
}

static int make_rank_folder(char path[static PATH_MAX], const char *store,
                            const struct folder_slot *slot, struct error *err)
{
    if (prepare_slot(path, store, slot, "", err) < 0)
        return -1;
    return mkdir(path, 0755) < 0 ? error_system(err, errno, "cannot make %s", path) : 0;
}

static bool has_room(const char *store)
{
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s", (int)(basename(store) - store), store);
    return records_folder_has_room(parent);
}

int folder_make_for_records(char path[static PATH_MAX], const struct strlist *stores, size_t first,
                            const struct folder_slot *slot, struct error *err)
{
    error_format(err, 0, "this host has no folder for the records");
    for (int needs_room = 1; needs_room >= 0; needs_room--)
        for (size_t i = first; i < stores->count; i++) {
            if (needs_room && !has_room(stores->items[i]))
                continue;
            for (int attempt = 0; !attempt || (err->code == ENOENT && attempt < MOST_ATTEMPTS);
                 attempt++)
                if (make_rank_folder(path, stores->items[i], slot, err) == 0)
                    return 0;
        }
    *path = '\0';
    return -1;
}

void folder_remove_for_records(const char *path)
{
    char host[PATH_MAX], store[PATH_MAX];
    if (rmdir(path) < 0)
        return;
    snprintf(host, sizeof host, "%.*s", (int)(basename(path) - path - 1), path);
    snprintf(store, sizeof store, "%.*s", (int)(basename(host) - host - 1), host);
    if (!folder_is_shared(store) && rmdir(host) == 0)
        rmdir(store);
}

int folder_store(const char *store, const struct folder_slot *slot, const char *data, size_t size,
                 struct error *err)
{
    char path[PATH_MAX];
    for (int attempt = 0; !attempt || (err->code == ENOENT && attempt < MOST_ATTEMPTS); attempt++)
        if (prepare_slot(path, store, slot, ".run", err) == 0 &&
            write_file(path, data, size, err) == 0)
            return 0;
    return -1;
}

long folder_store_anywhere(const struct strlist *stores, size_t first,
                           const struct folder_slot *slot, const char *data, size_t size,
                           struct error *err)
{
    struct error later;
    error_format(err, 0, "this host has no folder for it");
    for (size_t i = first; i < stores->count; i++)
        if (folder_store(stores->items[i], slot, data, size, i == first ? err : &later) == 0)
            return (long)i;
    return -1;
}

enum level { IN_STORE, IN_HOST, IN_RANK };

static void remove_from(const char *folder, enum level level, bool spent)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    char path[PATH_MAX];
    if (level < IN_RANK)
        folder_list(&names, folder, "*");
    for (size_t i = 0; i < names.count; i++)
        if (!text_starts_with(names.items[i], FOLDER_PREFIX) &&
            join(path, folder, names.items[i], &(struct error){0}) == 0 &&
            ((level == IN_HOST && !spent) || unlink(path) < 0))
            remove_from(path, level + 1, spent);
    rmdir(folder);
}

void folder_remove(const char *folder, const char *temporary, bool spent)
{
    char path[PATH_MAX];
    for (int repeat = folder_count_repeats(folder); repeat-- > 0;) {
        SCOPED(strlist_clear) struct strlist stores = {0};
        folder_list_stores(&stores, folder_of_repeat(path, folder, repeat), temporary);
        for (size_t i = 0; i < stores.count; i++)
            if (folder_is_trusted(stores.items[i]))
                remove_from(stores.items[i], IN_STORE, spent);
    }
}
