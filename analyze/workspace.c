#include "analyze/workspace.h"

#include "base/clock.h"
#include "base/folder.h"
#include "base/output.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX ".likwid-analyze-"

enum { POLL_MICROSECONDS = 10000, MOST_ATTEMPTS = 1000, MOST_ANCESTORS = 8 };

static int open_in(const char *folder, const char *name, int flags)
{
    SCOPED_FREE char *path = text_format("%s/%s", folder, name);
    return path ? open(path, flags | O_CLOEXEC, 0600) : -1;
}

static int find_parent(char absolute[static PATH_MAX], const char *parent, struct error *err)
{
    if (parent && output_make_folder(parent, err) < 0)
        return -1;
    if (!parent)
        parent = access(".", W_OK) == 0 ? "." : getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    if (!realpath(parent, absolute))
        return error_system(err, errno, "cannot use %s", parent);
    /* The folders of the ranks and their records lie below it. */
    return strlen(absolute) < PATH_MAX - 3 * NAME_MAX
               ? 0
               : error_system(err, ENAMETOOLONG, "cannot use %s", parent);
}

int workspace_create(struct workspace *workspace, const char *parent, struct error *err)
{
    if (find_parent(workspace->path, parent, err) < 0)
        return -1;
    char *end = strchr(workspace->path, '\0');
    snprintf(end, NAME_MAX, "/" PREFIX "XXXXXX");
    if (mkdtemp(workspace->path))
        return 0;
    *end = '\0';
    return error_system(err, errno, "cannot make a folder in %s", workspace->path);
}

int workspace_enter(struct workspace *workspace, int rank, struct error *err)
{
    snprintf(workspace->own, PATH_MAX, "%.*s/%d", PATH_MAX - NAME_MAX, workspace->path, rank);
    /* A host that does not share the folder still runs its ranks. */
    if (output_make_folder(workspace->path, err) < 0)
        return -1;
    if (mkdir(workspace->own, 0700) < 0 ||
        (workspace->presence = open_in(workspace->own, "alive", O_RDWR | O_CREAT)) < 0)
        return error_system(err, errno, "cannot make %s", workspace->own);
    flock(workspace->presence, LOCK_EX);
    return 0;
}

static pid_t parent_of(pid_t pid)
{
    char text[512];
    snprintf(text, sizeof text, "/proc/%d/stat", (int)pid);
    FILE *in = fopen(text, "re");
    if (!in)
        return 0;
    text[fread(text, 1, sizeof text - 1, in)] = '\0';
    fclose(in);
    const char *at = strrchr(text, ')');
    return at && strlen(at) > strlen(") S") ? (pid_t)strtol(at + strlen(") S"), NULL, 10) : 0;
}

/* Hydra gives its jobs no identity, but all its proxies are told the same port. 0 without one. */
static uint64_t hash_of_control_port(void)
{
    static const char OPTION[] = "--control-port";
    pid_t pid = getppid();
    for (int i = 0; i < MOST_ANCESTORS && pid > 1; i++, pid = parent_of(pid)) {
        char text[1024];
        snprintf(text, sizeof text, "/proc/%d/cmdline", (int)pid);
        FILE *in = fopen(text, "re");
        size_t size = in ? fread(text, 1, sizeof text - 1, in) : 0;
        if (in)
            fclose(in);
        text[size] = '\0';
        const char *found = memmem(text, size, OPTION, sizeof OPTION);
        if (found)
            return keyset_hash(found + sizeof OPTION, strlen(found + sizeof OPTION));
    }
    return 0;
}

/* In a folder that all may write to, another user could have laid a trap. */
static bool make_own(const char *path)
{
    struct stat status;
    mkdir(path, 0700);
    return lstat(path, &status) < 0 || (S_ISDIR(status.st_mode) && status.st_uid == geteuid());
}

/* A workspace that has this rank already is that of an earlier job with the same identity. */
int workspace_join(struct workspace *workspace, const char *parent, struct rank rank,
                   struct error *err)
{
    if (find_parent(workspace->path, parent, err) < 0)
        return -1;
    char *end = strchr(workspace->path, '\0');
    uint64_t job = rank.job + hash_of_control_port();
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        snprintf(end, NAME_MAX, "/" PREFIX "%" PRIx64 "-%d-%d", job, rank.job_size, attempt);
        if (!make_own(workspace->path))
            continue;
        if (workspace_enter(workspace, rank.number, err) == 0)
            return 0;
        if (err->code != EEXIST)
            return -1;
    }
    return error_set(err, "too many folders like %s are left; remove them", workspace->path);
}

/* The lock makes an append atomic on NFS, and the size fresh. */
long workspace_leave(struct workspace *workspace)
{
    int fd = open_in(workspace->path, "ended", O_WRONLY | O_CREAT | O_APPEND);
    long count = 0;
    if (fd >= 0) {
        flock(fd, LOCK_EX);
        count = write(fd, "", 1) == 1 ? (long)lseek(fd, 0, SEEK_CUR) : 0;
        close(fd);
    }
    /* A process that was just forked may still share the descriptor. */
    flock(workspace->presence, LOCK_UN);
    close(workspace->presence);
    return count;
}

int workspace_list_ranks(const char *path, struct strlist *folders, struct error *err)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    if (folder_list(&names, path, "[0-9]*") < 0)
        return error_system(err, errno, "cannot read %s", path);
    for (size_t i = 0; i < names.count; i++)
        strlist_addf(folders, "%s/%s", path, names.items[i]);
    return folders->failed ? error_no_memory(err) : 0;
}

/* Where there are no locks, a rank counts as alive until it has left its result. */
static bool is_alive(const char *folder)
{
    int result = open_in(folder, WORKSPACE_RANK_FILE, O_RDONLY);
    int fd = result < 0 ? open_in(folder, "alive", O_RDONLY) : result;
    bool is_held = result < 0 && fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) < 0;
    if (fd >= 0)
        close(fd);
    return is_held;
}

bool workspace_await(const char *path, double seconds)
{
    SCOPED(strlist_clear) struct strlist folders = {0};
    uint64_t start = clock_nanoseconds(CLOCK_MONOTONIC);
    workspace_list_ranks(path, &folders, &(struct error){0});
    for (size_t i = 0; i < folders.count; i++)
        for (; is_alive(folders.items[i]); usleep(POLL_MICROSECONDS))
            if ((double)(clock_nanoseconds(CLOCK_MONOTONIC) - start) >=
                seconds * NANOSECONDS_PER_SECOND)
                return false;
    return true;
}

int workspace_claim(const char *path)
{
    struct stat status;
    int fd = open_in(path, "claim", O_RDWR | O_CREAT);
    if (fd < 0)
        return -1;
    flock(fd, LOCK_EX);
    if (fstat(fd, &status) == 0 && status.st_nlink && !status.st_size)
        return fd;
    close(fd);
    return -1;
}

void workspace_mark_done(const char *path)
{
    SCOPED_FREE char *claim = text_format("%s/claim", path);
    (void)!(claim && truncate(claim, 1));
}

int workspace_find_abandoned(struct workspace *workspace, const char *parent, struct error *err)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    char folder[PATH_MAX];
    double latest = 0;
    if (find_parent(folder, parent, err) < 0)
        return -1;
    folder_list(&names, folder, PREFIX "*");
    for (size_t i = 0; i < names.count; i++) {
        SCOPED_FREE char *path = text_format("%s/%s", folder, names.items[i]);
        struct stat status;
        if (!path || lstat(path, &status) < 0 || status.st_uid != geteuid())
            continue;
        double time =
            (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / NANOSECONDS_PER_SECOND;
        if (time > latest && workspace_await(path, 0)) {
            latest = time;
            snprintf(workspace->path, PATH_MAX, "%s", path);
        }
    }
    return latest ? 0
                  : error_set(err, "%s holds nothing of a killed job; one that ends leaves nothing",
                              folder);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void workspace_remove(const char *path)
{
    nftw(path, remove_entry, MOST_ANCESTORS, FTW_DEPTH | FTW_PHYS);
}
