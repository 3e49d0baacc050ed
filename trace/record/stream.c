/* No file stays open, so a program that closes or counts its descriptors notices nothing. */
#include "trace/record/stream.h"

#include "base/host.h"
#include "runtime/profiler/profiler.h"
#include "trace/record/job.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = sizeof(((struct raw_stream *)0)->block), CLOCK_COMPARISONS = 4 };

__thread struct stream own_stream __attribute__((tls_model("initial-exec")));

static struct {
    const char *directory;
    char start[PATH_MAX - 32]; /* of the paths of its files */
    struct raw_process *_Atomic file;
    bool joined;
    atomic_bool finished, warned;
    pthread_mutex_t lock;
} process = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The system calls here must not act on the thread's cancellation. */
struct privacy {
    int saved_errno, cancel_state;
};

static struct privacy begin_privacy(void)
{
    struct privacy privacy = {profiler_shield()};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &privacy.cancel_state);
    return privacy;
}

static void end_privacy(struct privacy privacy)
{
    pthread_setcancelstate(privacy.cancel_state, NULL);
    profiler_unshield(privacy.saved_errno);
}

/* Passing the limit would bring SIGXFSZ. */
static bool may_grow_to(uint64_t size)
{
    struct rlimit limit;
    errno = EFBIG;
    return getrlimit(RLIMIT_FSIZE, &limit) < 0 || size <= limit.rlim_cur;
}

/* The space is reserved first, since a full disk would otherwise bring SIGBUS. Closes `fd`. */
static void *map_file(int fd, size_t size)
{
    if (fd < 0)
        return NULL;
    void *memory = may_grow_to(size) && (errno = posix_fallocate(fd, 0, (off_t)size)) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                       : MAP_FAILED;
    int cause = errno;
    close(fd);
    errno = cause;
    return memory == MAP_FAILED ? NULL : memory;
}

static int open_stream_file(int thread, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.%d", process.start, thread);
    return open(path, O_RDWR | O_CLOEXEC | flags, 0666);
}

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

/* Needs the lock. */
static struct raw_process *create_process_file(void)
{
    char path[PATH_MAX];
    struct raw_process model = {.node = profiler_node(), .pid = getpid()};
    if (!process.joined)
        job_join(process.directory, model.node);
    process.joined = true;
    host_name(model.host);
    snprintf(path, sizeof path, "%s/" RAW_OPEN_FOLDER, process.directory);
    mkdir(path, 0777);
    errno = ENAMETOOLONG;
    if ((size_t)snprintf(process.start, sizeof process.start, "%s/" JOB_FILE_START, path,
                         model.node, model.host, (int)model.pid) >= sizeof process.start)
        return NULL;
    snprintf(path, sizeof path, "%s" RAW_RUNNING, process.start);
    struct raw_process *file =
        map_file(open(path, O_RDWR | O_CLOEXEC | O_CREAT | O_TRUNC, 0666), sizeof *file);
    if (!file)
        return NULL;
    memcpy(model.magic, RAW_MAGIC, sizeof model.magic);
    compare_clocks(&model);
    model.seconds_per_tick = corescope_seconds_per_tick();
    *file = model;
    return file;
}

static void give_up(int cause)
{
    stream_close();
    own_stream.failed = true;
    if (process.finished)
        return;
    if (process.file)
        __atomic_store_n(&process.file->lost, cause, __ATOMIC_RELAXED);
    if (!atomic_exchange(&process.warned, true))
        profiler_note("the trace of thread %d ends here: cannot write to %s: %s", own_stream.thread,
                      process.directory, strerror(cause));
}

bool stream_open(const struct thread *thread)
{
    if (own_stream.failed || process.finished)
        return false;
    struct privacy privacy = begin_privacy();
    pthread_mutex_lock(&process.lock);
    if (!process.file)
        process.file = create_process_file();
    struct raw_process *file = process.file;
    if (file && file->thread_count <= thread->number)
        file->thread_count = thread->number + 1;
    pthread_mutex_unlock(&process.lock);

    own_stream.thread = thread->number;
    if (file)
        own_stream.file =
            map_file(open_stream_file(thread->number, own_stream.begun ? 0 : O_CREAT | O_TRUNC),
                     sizeof *own_stream.file);
    own_stream.begun = true;
    if (!own_stream.file)
        give_up(errno);
    end_privacy(privacy);
    return own_stream.file;
}

void stream_close(void)
{
    struct raw_stream *file = own_stream.file;
    if (!file)
        return;
    struct privacy privacy = begin_privacy();
    uint64_t count = file->word_count;
    munmap(file, sizeof *file);
    own_stream.file = NULL;
    /* A program may have a great many brief threads. */
    int fd = count < RAW_BLOCK_WORDS ? open_stream_file(own_stream.thread, 0) : -1;
    if (fd >= 0) {
        (void)!ftruncate(fd, (off_t)((1 + count) * sizeof count));
        close(fd);
    }
    end_privacy(privacy);
}

/* Returns 0 or an errno value. */
static int append_block(const struct raw_stream *file)
{
    uint64_t offset = sizeof *file + file->word_count / RAW_BLOCK_WORDS * BLOCK_BYTES;
    int fd = may_grow_to(offset + BLOCK_BYTES) ? open_stream_file(own_stream.thread, 0) : -1;
    int cause = fd < 0 ? errno : 0;
    for (size_t done = 0; !cause && done < BLOCK_BYTES;) {
        ssize_t written = pwrite(fd, (const char *)file->block + done, BLOCK_BYTES - done,
                                 (off_t)(offset + done));
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            cause = written ? errno : EIO;
    }
    if (fd >= 0 && close(fd) < 0 && !cause)
        cause = errno;
    return cause;
}

void stream_flush(void)
{
    struct privacy privacy = begin_privacy();
    /* Once the process has finished, the converter may be reading the block. */
    int cause = process.finished ? ECANCELED : append_block(own_stream.file);
    if (cause) {
        give_up(cause);
    } else {
        own_stream.file->word_count++;
        double rate = corescope_measure_tick();
        __atomic_store(&process.file->seconds_per_tick, &rate, __ATOMIC_RELAXED);
    }
    end_privacy(privacy);
}

void stream_put_bytes(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done,
               size - done < sizeof word ? size - done : sizeof word);
        stream_put(word);
    }
}

static void after_fork_in_child(void)
{
    if (own_stream.file)
        munmap(own_stream.file, sizeof *own_stream.file);
    own_stream = (struct stream){0};
    process.file = NULL;
    pthread_mutex_init(&process.lock, NULL);
}

void streams_start(const char *directory)
{
    process.directory = directory;
    corescope_on_fork(after_fork_in_child);
}

struct raw_process *streams_process(void)
{
    return process.file;
}

bool streams_finish(void)
{
    char running[PATH_MAX], done[PATH_MAX];
    pthread_mutex_lock(&process.lock);
    process.finished = true;
    struct raw_process *file = process.file;
    int thread_count = file ? file->thread_count : 0;
    pthread_mutex_unlock(&process.lock);
    if (!file)
        return false;
    stream_close();
    double rate = corescope_seconds_per_tick();
    __atomic_store(&file->seconds_per_tick, &rate, __ATOMIC_RELAXED);
    file->node = file->world_size ? file->node : profiler_node();

    /* NFS passes what was written through a mapping on when the file is closed or renamed. */
    for (int thread = 0; thread < thread_count; thread++) {
        int fd = open_stream_file(thread, 0);
        if (fd >= 0)
            close(fd);
    }
    snprintf(running, sizeof running, "%s" RAW_RUNNING, process.start);
    snprintf(done, sizeof done, "%s" RAW_DONE, process.start);
    return rename(running, done) == 0;
}
