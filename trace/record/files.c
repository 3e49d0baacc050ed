#include "trace/record/files.h"

#include "base/clock.h"
#include "base/host.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/settings.h"
#include "trace/record/job.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BLOCK_BYTES = sizeof(((struct raw_stream *)0)->block), CLOCK_COMPARISONS = 4 };

/* A process may have only so many mappings, so the streams of later threads have no handle. */
enum { MOST_HANDLES = 1024 };

/* The first page of a stream's file. All of the file can be reached from it, even without a name.
 */
struct handle {
    const struct raw_stream *page;
    ino_t inode;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    char name[NAME_MAX - 16];  /* of its files, up to the suffix */
    char start[PATH_MAX - 32]; /* the same with their folder */
    struct raw_process *_Atomic file;
    atomic_bool finished;
    struct handle handles[MOST_HANDLES];
} process;

static const char *stream_path(char path[static PATH_MAX], int thread)
{
    snprintf(path, PATH_MAX, "%s.%d", process.start, thread);
    return path;
}

static const char *process_path(char path[static PATH_MAX], const char *suffix)
{
    snprintf(path, PATH_MAX, "%s%.16s", process.start, suffix);
    return path;
}

static void close_quietly(int fd)
{
    int cause = errno;
    if (fd >= 0)
        close(fd);
    errno = cause;
}

/* The space is reserved first, since a full disk would otherwise bring SIGBUS. */
static void *map_file(int fd, size_t size, void *place)
{
    void *memory =
        fd >= 0 && (errno = posix_fallocate(fd, 0, (off_t)size)) == 0
            ? mmap(place, size, PROT_READ | PROT_WRITE, MAP_SHARED | (place ? MAP_FIXED : 0), fd, 0)
            : MAP_FAILED;
    return memory == MAP_FAILED ? NULL : memory;
}

/* Returns 0 or an errno value. */
static int write_at(int fd, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t written =
            pwrite(fd, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            return written ? errno : EIO;
    }
    return 0;
}

/* ---- The process's file. These need the lock. ---- */

/* The quickest of a few comparisons is one that no interrupt disturbed. */
static void compare_clocks(struct raw_process *file)
{
    uint64_t quickest = UINT64_MAX;
    for (int i = 0; i < CLOCK_COMPARISONS; i++) {
        uint64_t before = corescope_ticks(), nanoseconds = clock_nanoseconds(CLOCK_REALTIME);
        uint64_t taken = corescope_ticks() - before;
        if (taken < quickest) {
            quickest = taken;
            file->first_ticks = before + taken / 2;
            file->first_nanoseconds = nanoseconds;
        }
    }
}

/* Makes the file with these contents, unless it has only been moved. */
static bool place_process_file(const struct raw_process *contents)
{
    char path[PATH_MAX];
    int fd = -1;
    /* The folder goes when the last process before this one has left it empty. */
    for (int attempt = 0; attempt < 3 && fd < 0; attempt++) {
        const char *folder = job_folder();
        if (!folder)
            return false;
        errno = ENAMETOOLONG;
        if ((size_t)snprintf(process.start, sizeof process.start, "%s/%s", folder, process.name) >=
            sizeof process.start)
            return false;
        fd = open(process_path(path, RAW_RUNNING), O_RDWR | O_CLOEXEC | O_CREAT, 0666);
    }
    struct raw_process copy = *contents;
    struct raw_process *file = fd >= 0 && (errno = write_at(fd, &copy, sizeof copy, 0)) == 0
                                   ? map_file(fd, sizeof copy, process.file)
                                   : NULL;
    close_quietly(fd);
    if (file)
        process.file = file;
    return file;
}

static bool create_process_file(void)
{
    struct raw_process model = {
        .node = profiler_node(), .pid = getpid(), .job = profiler_settings.rank.job};
    memcpy(model.magic, RAW_MAGIC, sizeof model.magic);
    host_name(model.host);
    compare_clocks(&model);
    model.seconds_per_tick = corescope_seconds_per_tick();
    /* Containers share process numbers, and exec() keeps them. */
    snprintf(process.name, sizeof process.name, "%d-%s+%d-%" PRIx64, model.node, model.host,
             (int)model.pid, model.first_nanoseconds ^ model.first_ticks << 32);
    return place_process_file(&model);
}

static bool find_process_file(void)
{
    char path[PATH_MAX];
    return !process.file ? create_process_file()
                         : access(process_path(path, RAW_RUNNING), F_OK) == 0 ||
                               place_process_file(process.file);
}

/* ---- Streams ---- */

static bool is_in_place(int thread)
{
    char path[PATH_MAX];
    struct stat status;
    return thread >= MOST_HANDLES || !process.handles[thread].page ||
           (stat(stream_path(path, thread), &status) == 0 &&
            status.st_ino == process.handles[thread].inode);
}

static void take_handle(int thread, int fd)
{
    struct stat status;
    if (thread >= MOST_HANDLES || fstat(fd, &status) < 0)
        return;
    struct handle *handle = &process.handles[thread];
    if (handle->page)
        munmap((void *)handle->page, 1);
    void *page = mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0);
    *handle = (struct handle){page == MAP_FAILED ? NULL : page, status.st_ino};
}

/* Makes the stream's file again, and returns it open. Its thread may go on recording meanwhile. */
static int copy_stream(int thread)
{
    char path[PATH_MAX];
    const struct raw_stream *page = process.handles[thread].page;
    uint64_t count = __atomic_load_n(&page->word_count, __ATOMIC_ACQUIRE);
    size_t size = count < RAW_BLOCK_WORDS ? (1 + count) * sizeof count
                                          : sizeof *page + count / RAW_BLOCK_WORDS * BLOCK_BYTES;
    /* The call is bare, since the sanitizers' mremap() does not know this use. */
    void *whole = (void *)syscall(SYS_mremap, page, 0, size, MREMAP_MAYMOVE);
    if (whole == MAP_FAILED)
        return -1;
    unlink(stream_path(path, thread));
    int fd = open(path, O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
    int failure = fd < 0 ? errno : write_at(fd, whole, size, 0);
    if (!failure)
        failure = write_at(fd, &count, sizeof count, 0);
    munmap(whole, size);
    if (!failure)
        return fd;
    unlink(path);
    close_quietly(fd);
    errno = failure;
    return -1;
}

/* For the stream's own thread. `mapped` is NULL, or its mapping, which then follows the file. */
static int open_stream(int thread, bool is_new, struct raw_stream *mapped)
{
    char path[PATH_MAX];
    errno = ECANCELED;
    if (process.finished || !find_process_file())
        return -1;
    bool is_copied = !is_new && !is_in_place(thread);
    int fd = is_copied ? copy_stream(thread)
                       : open(stream_path(path, thread),
                              O_RDWR | O_CLOEXEC | (is_new ? O_CREAT | O_TRUNC : 0), 0666);
    struct raw_stream *fresh =
        fd >= 0 && (is_new || is_copied) ? map_file(fd, sizeof *fresh, NULL) : NULL;
    if (fresh)
        take_handle(thread, fd);
    if (fresh && mapped) {
        /* The block's last word is not counted yet. */
        memcpy(fresh, mapped, sizeof *fresh);
        map_file(fd, sizeof *mapped, mapped);
    }
    if (fresh)
        munmap(fresh, sizeof *fresh);
    if (fresh || !(is_new || is_copied))
        return fd;
    close_quietly(fd);
    return -1;
}

struct raw_stream *files_map(int thread, bool is_new)
{
    pthread_mutex_lock(&lock);
    int fd = open_stream(thread, is_new, NULL), cause = errno;
    if (process.file && process.file->thread_count <= thread)
        process.file->thread_count = thread + 1;
    pthread_mutex_unlock(&lock);
    errno = cause;
    struct raw_stream *stream = map_file(fd, sizeof *stream, NULL);
    close_quietly(fd);
    return stream;
}

void files_unmap(int thread, struct raw_stream *stream)
{
    char path[PATH_MAX];
    uint64_t count = stream->word_count;
    munmap(stream, sizeof *stream);
    /* A program may have a great many brief threads. */
    pthread_mutex_lock(&lock);
    stream_path(path, thread);
    bool is_brief = count < RAW_BLOCK_WORDS && is_in_place(thread);
    pthread_mutex_unlock(&lock);
    if (is_brief)
        (void)!truncate(path, (off_t)((1 + count) * sizeof count));
}

int files_append(int thread, struct raw_stream *stream)
{
    pthread_mutex_lock(&lock);
    int fd = open_stream(thread, false, stream), cause = errno;
    pthread_mutex_unlock(&lock);
    if (fd < 0)
        return cause;
    cause = write_at(fd, stream->block, BLOCK_BYTES,
                     sizeof *stream + stream->word_count / RAW_BLOCK_WORDS * BLOCK_BYTES);
    return close(fd) < 0 && !cause ? errno : cause;
}

/* Needs the lock. */
static bool save_all(void)
{
    char path[PATH_MAX];
    if (!process.file || process.finished || !find_process_file())
        return false;
    /* NFS passes what was written through a mapping on when the file is closed or renamed. */
    for (int thread = 0; thread < process.file->thread_count; thread++) {
        int fd = is_in_place(thread) ? open(stream_path(path, thread), O_RDWR | O_CLOEXEC)
                                     : copy_stream(thread);
        bool has_begun = thread >= MOST_HANDLES || process.handles[thread].page;
        if (fd < 0 && has_begun && !process.file->lost)
            process.file->lost = errno;
        close_quietly(fd);
    }
    return true;
}

void files_save(void)
{
    pthread_mutex_lock(&lock);
    save_all();
    pthread_mutex_unlock(&lock);
}

void files_finish(void)
{
    char running[PATH_MAX], done[PATH_MAX];
    pthread_mutex_lock(&lock);
    if (save_all()) {
        /* The program may have removed no more than the rank's marker. */
        job_folder();
        rename(process_path(running, RAW_RUNNING), process_path(done, RAW_DONE));
    }
    process.finished = true;
    pthread_mutex_unlock(&lock);
}

bool files_are_finished(void)
{
    return process.finished;
}

struct raw_process *files_process(void)
{
    return process.file;
}

void files_abandon(void)
{
    for (struct handle *handle = process.handles; handle < process.handles + MOST_HANDLES; handle++)
        if (handle->page) {
            munmap((void *)handle->page, 1);
            handle->page = NULL;
        }
    process.file = NULL;
    pthread_mutex_init(&lock, NULL);
}
