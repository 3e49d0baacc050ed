#include "trace/record/job.h"

#include "base/array.h"
#include "base/install.h"
#include "base/output.h"
#include "launch/roster.h"
#include "launch/shelf.h"
#include "runtime/profiler/detached.h"
#include "runtime/profiler/profiler.h"
#include "trace/clerk.h"
#include "trace/raw.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARKERS "at-work"

enum { ROOM = PATH_MAX + 2 * RUN_ID_SIZE, MOST_ATTEMPTS = 2000, PAUSE_MICROSECONDS = 500 };

static struct {
    const struct trace_format *format;
    struct roster roster;
    char directory[PATH_MAX], clerk[PATH_MAX], converter[PATH_MAX];
    char run[RUN_ID_SIZE];
    char shelved[ROOM]; /* where the trace is once a later run is shown; "" without a roster */
    char markers[ROOM], marker[ROOM], folder[ROOM];
    /* A mapping of the marker, which holds the lock. A child shares it, and exec() ends it. */
    void *hold;
    ino_t held_inode;
} job;

static int ask_clerk(const char *task)
{
    enum { MOST_CLERKS = 3 };
    const char *arguments[] = {job.clerk, task,        job.directory, job.roster.folder,
                               job.run,   job.markers, job.converter, NULL};
    /* A clerk that is killed must not cost the job its trace. The next goes on with its work. */
    int status = EINTR;
    for (int attempt = 0; attempt < MOST_CLERKS && status == EINTR; attempt++)
        status = detached_run((char **)arguments);
    return status;
}

/* Returns 0, EAGAIN if another has it, or another errno value if there are no locks. */
static int lock_marker(int fd, short type)
{
    return fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = type}) == 0 ? 0 : errno;
}

static bool is_marker(ino_t inode)
{
    struct stat status;
    return stat(job.marker, &status) == 0 && status.st_ino == inode;
}

static void release_marker(void)
{
    if (job.hold)
        munmap(job.hold, 1);
    job.hold = NULL;
}

/* A process that is leaving may remove the marker, or its folder, at any moment. */
static bool hold_marker(void)
{
    if (job.hold && is_marker(job.held_inode))
        return true;
    release_marker();
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        struct stat status;
        output_make_path(job.markers);
        int fd = open(job.marker, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (fd < 0 && errno != ENOENT)
            return false;
        bool is_held = fd >= 0 && lock_marker(fd, F_RDLCK) != EAGAIN && fstat(fd, &status) == 0 &&
                       is_marker(status.st_ino);
        void *hold = is_held ? mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, fd, 0) : MAP_FAILED;
        if (fd >= 0)
            close(fd);
        if (hold != MAP_FAILED) {
            job.hold = hold;
            job.held_inode = status.st_ino;
            return true;
        }
        usleep(PAUSE_MICROSECONDS);
    }
    return false;
}

/* A rank that is killed leaves its marker, and so the shelf keeps its run. */
static void sign(void)
{
    char marker[64];
    snprintf(marker, sizeof marker, "../" MARKERS "/%d", job.roster.rank);
    roster_sign(&job.roster, marker);
}

/* A process that comes late makes the run's converted trace a partial one. */
static void withdraw_converted(void)
{
    char path[ROOM];
    for (size_t i = 0; i < ARRAY_LENGTH(CLERK_CONVERTED); i++) {
        snprintf(path, sizeof path, "%s/%s", job.directory, CLERK_CONVERTED[i]);
        unlink(path);
    }
}

const char *job_folder(void)
{
    /* The later run moves the files before it is shown. */
    snprintf(job.folder, ROOM, "%.*s/" SHELF_EARLIER RAW_OPEN_FOLDER, PATH_MAX, job.shelved);
    int status = *job.shelved && access(job.folder, F_OK) == 0 ? CLERK_OVERTAKEN : 0;
    if (!status && *job.shelved && !shelf_shows(job.roster.folder, job.roster.run)) {
        output_make_path(job.directory);
        status = ask_clerk(CLERK_SHELVE);
    }
    errno = ECANCELED;
    if ((status && status != CLERK_OVERTAKEN) || !hold_marker())
        return NULL;
    if (!status)
        snprintf(job.folder, ROOM, "%s/" RAW_OPEN_FOLDER, job.directory);
    if (mkdir(job.folder, 0777) == 0 && !status)
        withdraw_converted();
    return job.folder;
}

int job_join(const char *directory, const struct trace_format *format, struct rank rank,
             const char *family, struct error *err)
{
    job.format = format;
    snprintf(job.directory, sizeof job.directory, "%s", directory);
    if (install_path(job.clerk, INSTALL_PRIVATE_LIB, CLERK_FILE, err) < 0 ||
        install_path(job.converter, INSTALL_BIN, format->converter, err) < 0)
        return -1;
    detached_prepare();
    if (roster_join(&job.roster, directory, "trace", rank, family, err) < 0)
        profiler_note("%s; empty the folder before each run", err->message);
    run_id_format(job.run, job.roster.run);
    if (*job.roster.folder) {
        snprintf(job.shelved, ROOM, "%s/%s", job.roster.folder, job.run);
        snprintf(job.markers, ROOM, "%.*s/" MARKERS, PATH_MAX, job.shelved);
    } else {
        snprintf(job.markers, ROOM, "%s/.traces." MARKERS, directory);
    }
    snprintf(job.marker, ROOM, "%.*s/%d", PATH_MAX, job.markers, rank.number);
    sign();
    return job_folder() ? 0 : error_system(err, errno, "cannot trace into %s", directory);
}

void job_inherit(void)
{
    roster_inherit(&job.roster, getpid());
    sign();
}

void job_seal(void)
{
    roster_seal(&job.roster);
}

/* Whether this was the last process of all. Those that were killed have lost their locks. */
static bool remove_marker(void)
{
    release_marker();
    int fd = open(job.marker, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0)
        return false;
    int refusal = lock_marker(fd, F_WRLCK);
    struct stat status;
    bool is_ranks_last = refusal ? refusal != EAGAIN && !job.roster.is_descendant
                                 : fstat(fd, &status) == 0 && is_marker(status.st_ino);
    if (is_ranks_last)
        unlink(job.marker);
    /* NFS keeps a file in its folder for as long as it is open. */
    close(fd);
    return rmdir(job.markers) == 0;
}

void job_leave(bool has_joined_mpi)
{
    if (!job.hold)
        return;
    int status = remove_marker() ? ask_clerk(CLERK_CONCLUDE) : 0;
    roster_leave(&job.roster);
    const char *file = job.format->file, *converter = job.format->converter;
    if (status == CLERK_OVERTAKEN)
        profiler_note("a later run is traced in %s; convert this one with: %s %s", job.directory,
                      converter, job.shelved);
    /* Without MPI_Init(), the other ranks may not have begun yet. */
    else if (status == CLERK_LACKS_RANKS && has_joined_mpi)
        profiler_note("%s was not written, since only some ranks are traced in %s; gather the "
                      "hosts' folders and give them to %s",
                      file, job.directory, converter);
    else if (status && status != CLERK_LACKS_RANKS)
        profiler_note("%s was not written; try again with: %s %s", file, converter, job.directory);
}
