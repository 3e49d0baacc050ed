#include "mpirun/gather/folder.h"

#include "base/output.h"
#include "mpirun/gather/arena.h"
#include "result/runfile.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAMED_DAMAGES = 10 };

void folder_in_temporary(char folder[static PATH_MAX], const char *temporary, const char *name)
{
    snprintf(folder, PATH_MAX, "%s/%s", temporary && *temporary == '/' ? temporary : "/tmp", name);
}

int folder_choose(char folder[static PATH_MAX], const char *temporary, struct error *err)
{
    char name[32], here[PATH_MAX - sizeof name];
    unsigned unique;
    if (getentropy(&unique, sizeof unique) < 0)
        return error_system(err, errno, "cannot name a folder");
    snprintf(name, sizeof name, "likwid-mpirun-%08x", unique);
    if (getcwd(here, sizeof here)) {
        snprintf(folder, PATH_MAX, "%s/%s", here, name);
        if (output_check(folder, err) == 0)
            return 0;
    }
    folder_in_temporary(folder, temporary, name);
    return output_check(folder, err) < 0
               ? error_context(err, "neither here nor in TMPDIR is there a place for the results")
               : 0;
}

/* Whether anyone may create that path. Elsewhere a foreign owner comes from a network share. */
static bool is_public(const char *folder)
{
    char parent[PATH_MAX + 4];
    struct stat status;
    snprintf(parent, sizeof parent, "%s/..", folder);
    return stat(parent, &status) < 0 || status.st_mode & S_ISVTX;
}

int folder_store(const char *folder, long rank, const char *data, size_t size, struct error *err)
{
    char path[PATH_MAX + 32];
    struct stat status;
    struct output output;
    if ((mkdir(folder, 0755) < 0 && errno != EEXIST) || lstat(folder, &status) < 0)
        return error_system(err, errno, "cannot make %s", folder);
    /* Its name shows in the ranks' command lines, so in /tmp another user could be there first. */
    if (!S_ISDIR(status.st_mode) || (status.st_uid != geteuid() && is_public(folder)))
        return error_set(err, "%s is not this job's folder", folder);
    snprintf(path, sizeof path, "%s/rank-%ld.run", folder, rank);
    if (output_open(&output, path, err) < 0)
        return -1;
    fwrite(data, 1, size, output.stream);
    return output_commit(&output, err);
}

/* Adds the paths of the raw files, by rank. */
static int list_files(struct strlist *paths, const char *folder, struct error *err)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return error_system(err, errno, "cannot read %s", folder);
    for (int i = 0; i < count; i++) {
        if (fnmatch("rank-*.run", entries[i]->d_name, 0) == 0)
            strlist_addf(paths, "%s/%s", folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return paths->failed ? error_no_memory(err) : 0;
}

int folder_merge(const char *folder, struct result *result, struct strlist *notes,
                 struct error *err)
{
    struct strlist paths = {0};
    int status = list_files(&paths, folder, err);
    arena_lend_to_json();
    for (size_t i = 0, damaged = 0; i < paths.count && status == 0; i++)
        if (runfile_load(result, paths.items[i], NULL, NULL, err) < 0 && damaged++ < NAMED_DAMAGES)
            strlist_add(notes, err->message);
    arena_take_back();
    strlist_clear(&paths);
    return status;
}

void folder_remove(const char *folder)
{
    struct strlist paths = {0};
    struct error ignored;
    list_files(&paths, folder, &ignored);
    for (size_t i = 0; i < paths.count; i++)
        unlink(paths.items[i]);
    rmdir(folder);
    strlist_clear(&paths);
}
