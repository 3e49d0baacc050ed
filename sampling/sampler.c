#include "sampling/sampler.h"

#include "base/clock.h"
#include "base/install.h"
#include "base/kernel.h"
#include "result/live/patience.h"
#include "runtime/core/tree.h"
#include "runtime/profiler/detached.h"
#include "runtime/profiler/profiler.h"
#include "sampling/cpu_timers.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FEWEST_LOGS = 64, LOGS_PER_CPU = 2, LONGEST_LOG = 1 << 15, SHORTEST_LOG = 1 << 10 };
enum { USUAL_SLOTS = 256, SLOTS_PER_CPU = 32, FEWEST_SLOTS = 4 };
enum { START_RETRY_MILLISECONDS = 500, RETRY_NANOSECONDS = 20000000 };

static struct sampling_request request;
static char collector_path[PATH_MAX];
static struct channel *_Atomic shared; /* NULL unless a collector is sampling */
static atomic_bool is_unanswered;
static pthread_key_t farewell; /* its destructor runs as a thread ends */
static bool has_farewell;

static __thread struct {
    struct timer_log *log;
    bool asked;
} self __attribute__((tls_model("initial-exec")));

/* ---- The logs ---- */

static struct timer_log *take_log(struct channel *channel)
{
    pid_t tid = KERNEL_THREAD_ID();
    for (struct timer_log *log = channel->logs; log < channel->logs + channel->shape.count; log++) {
        pid_t none = 0;
        if (atomic_compare_exchange_strong(&log->tid, &none, tid))
            return self.log = log;
    }
    return NULL;
}

static struct timer_log *ask_for_log(struct channel *channel)
{
    self.asked = true;
    sampler_meet_thread(false);
    if (!take_log(channel))
        channel->logs_exhausted = true;
    return self.log;
}

static void log_innermost(const struct node *node)
{
    struct channel *channel = shared;
    struct timer_log *log = self.log;
    if (!channel || (!log && (self.asked || !(log = ask_for_log(channel)))))
        return;
    uint64_t count = atomic_load_explicit(&log->count, memory_order_relaxed);
    if (!count)
        log->first_node = node->number;
    struct timer_change *change = channel_change(channel, log, count);
    atomic_store_explicit(&change->time, clock_nanoseconds(CLOCK_MONOTONIC), memory_order_relaxed);
    atomic_store_explicit(&change->node, node->number, memory_order_relaxed);
    atomic_store_explicit(&log->count, count + 1, memory_order_release);
    if (((count + 1) & (channel->shape.length / 4 - 1)) == 0) {
        int saved = errno;
        kill(channel->collector, SAMPLES_WAKE_SIGNAL);
        errno = saved;
    }
}

void sampler_observe(struct thread *thread, const struct node *node, bool entering,
                     const uint64_t *reading)
{
    (void)thread;
    (void)reading;
    log_innermost(entering ? node : node->parent);
}

/* ---- Threads ---- */

RUNS_EARLY bool sampler_is_on(void)
{
    return shared;
}

RUNS_EARLY void sampler_meet_thread(bool is_newborn)
{
    int saved = errno;
    cpu_timers_join(is_newborn);
    if (has_farewell)
        pthread_setspecific(farewell, &farewell);
    errno = saved;
}

static void leave_last_times(void *unused)
{
    struct channel *channel = shared;
    struct timespec running;
    struct thread_times times;
    int saved = profiler_shield(), cancelling;
    (void)unused;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    cpu_timers_leave();
    /* Reading its own clock makes the kernel bring the thread's times up to date. */
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &running);
    if (channel && (self.log || take_log(channel)) && tasks_read_times("/proc/thread-self", &times))
        log_end(self.log, &times);
    pthread_setcancelstate(cancelling, NULL);
    profiler_unshield(saved);
}

/* ---- The collector ---- */

/* The pipe also tells of its death. */
static bool await_start(int ready, pid_t collector)
{
    struct patience patience = {0};
    while (TEMP_FAILURE_RETRY(poll(&(struct pollfd){ready, POLLIN}, 1, START_RETRY_MILLISECONDS)) ==
           0)
        if (!patience_lasts(&patience, collector, PATIENCE_FOR_START))
            return false;
    return true;
}

static int run_collector(int memory, struct error *err)
{
    int ready[2];
    pid_t collector;
    if (pipe2(ready, O_CLOEXEC) < 0)
        return error_system(err, errno, "cannot start %s", collector_path);
    int failure = detached_start(collector_path, (int[]){memory, ready[1]}, 2, &collector);
    close(ready[1]);
    if (!failure && !await_start(ready[0], collector))
        failure = ETIMEDOUT;
    close(ready[0]);
    return failure ? error_system(err, failure, "cannot start %s", collector_path) : 0;
}

static void describe(const struct channel *channel)
{
    corescope_metadata("TAU_SAMPLING", "on");
    corescope_metadata("TAU_EBS_SOURCE", channel->event);
    corescope_metadata_number("TAU_EBS_PERIOD", (long long)channel->period);
    corescope_metadata("TAU_EBS_RESOLUTION", SAMPLING_RESOLUTIONS[channel->request.resolution]);
    corescope_metadata("TAU_EBS_UNWIND", channel->request.depth > 1 ? "on" : "off");
    corescope_metadata_number("TAU_EBS_UNWIND_DEPTH", channel->request.depth - 1);
    corescope_metadata("Sampled Modes", channel->with_kernel ? "user and kernel" : "user");
    corescope_metadata("Sampled By", channel->by_cpu_timers ? "CPU timers" : "perf_event");
}

static int consult_collector(struct channel *channel, int memory, struct error *err)
{
    const char *record = corescope_checkpoint(false);
    if (!record)
        return error_set(err, "the process has no record");
    channel->request = request;
    channel->pid = getpid();
    char *number = stpcpy(channel->folder, "/proc/");
    if (readlink("/proc/self", number, sizeof channel->folder - sizeof "/proc/") < 0)
        return error_system(err, errno, "cannot read /proc/self");
    snprintf(channel->record, sizeof channel->record, "%s", record);
    if (run_collector(memory, err) < 0)
        return -1;
    if (!channel->collector)
        return error_set(err, "%s",
                         *channel->note.message ? channel->note.message
                                                : "the collector ended unexpectedly");
    if (channel->by_cpu_timers && cpu_timers_start(channel, err) < 0) {
        channel->is_ending = true;
        channel->asked++;
        return -1;
    }
    if (*channel->note.message)
        profiler_note("%s", channel->note.message);
    if (*channel->group_note.message)
        profiler_note("%s", channel->group_note.message);
    describe(channel);
    shared = channel;
    return 0;
}

/* The limit on a file's size holds for shared memory too. */
static struct log_shape shape_logs(void)
{
    static uint32_t cpus;
    struct rlimit limit = {RLIM_INFINITY};
    if (!cpus)
        cpus = (uint32_t)sysconf(_SC_NPROCESSORS_CONF);
    getrlimit(RLIMIT_FSIZE, &limit);
    struct log_shape shape = {FEWEST_LOGS + LOGS_PER_CPU * cpus, LONGEST_LOG,
                              USUAL_SLOTS + SLOTS_PER_CPU * cpus,
                              request.depth > 1 ? CHANNEL_STACK_BYTES : 0};
    while (shape.slot_count > FEWEST_SLOTS &&
           channel_size(shape) - channel_slot_offset(shape, 0) > limit.rlim_cur / 4)
        shape.slot_count /= 2;
    while (shape.length > SHORTEST_LOG && channel_size(shape) > limit.rlim_cur)
        shape.length /= 2;
    while (shape.count > 1 && channel_size(shape) > limit.rlim_cur)
        shape.count--;
    return shape;
}

static int open_channel(struct error *err)
{
    struct log_shape shape = shape_logs();
    size_t size = channel_size(shape);
    struct channel *channel = MAP_FAILED;
    int memory = memfd_create("tau-sampling", MFD_CLOEXEC);
    if (memory >= 0 && ftruncate(memory, (off_t)size) == 0)
        channel = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    if (channel != MAP_FAILED)
        channel->shape = shape;
    int status = channel == MAP_FAILED
                     ? error_system(err, errno, "cannot share memory with the collector")
                     : consult_collector(channel, memory, err);
    if (status < 0 && channel != MAP_FAILED)
        munmap(channel, size);
    if (memory >= 0)
        close(memory);
    return status;
}

static void open_or_tell(void *unused)
{
    struct error err;
    (void)unused;
    if (open_channel(&err) < 0)
        profiler_note("%s; the program runs without sampling", err.message);
}

static void sample_this_process(void)
{
    int saved = errno;
    /* A forked child has no record until it is held. */
    struct thread *thread = thread_hold(true);
    if (!thread)
        return;
    profiler_shield();
    corescope_aside(open_or_tell, NULL);
    log_innermost(thread->top);
    profiler_unshield(saved);
    thread_release(thread);
}

static void after_fork_in_child(void)
{
    struct channel *parents = atomic_exchange(&shared, NULL);
    if (!parents)
        return;
    /* The note says that the parent fell back on the clock. */
    if (*parents->note.message) {
        *request.event = '\0';
        request.period = parents->period;
    }
    cpu_timers_forget();
    munmap(parents, channel_size(parents->shape));
    is_unanswered = false;
    self.log = NULL;
    self.asked = false;
    sample_this_process();
}

static bool await_answer(struct channel *channel, uint32_t asked)
{
    struct patience patience = {0};
    for (uint32_t served; (int32_t)((served = channel->served) - asked) < 0;) {
        if (!patience_lasts(&patience, channel->collector, PATIENCE_FOR_ANSWER) ||
            (kill(channel->collector, 0) < 0 && errno == ESRCH))
            return (int32_t)(channel->served - asked) >= 0;
        syscall(SYS_futex, &channel->served, FUTEX_WAIT, served,
                &(struct timespec){.tv_nsec = RETRY_NANOSECONDS}, NULL, 0);
    }
    return true;
}

void sampler_catch_up(enum live_ending ending, bool is_final)
{
    struct channel *channel = shared;
    (void)ending;
    if (!channel || channel->is_ending)
        return;
    /* One that has not answered the last time gets no second wait. */
    bool is_hopeless = is_unanswered && channel->served != channel->asked;
    if (is_final)
        channel->is_ending = true;
    uint32_t asked = ++channel->asked;
    kill(channel->collector, SAMPLES_WAKE_SIGNAL);
    is_unanswered = is_hopeless || !await_answer(channel, asked);
    if (is_unanswered)
        profiler_note(COLLECTOR_FILE " was stopped or killed, so the latest samples are missing");
    else if (is_final)
        detached_collect();
}

void sampler_start(const struct sampling_request *wanted)
{
    struct error err;
    int saved = profiler_shield();
    request = *wanted;
    has_farewell = pthread_key_create(&farewell, leave_last_times) == 0;
    bool found = install_path(collector_path, INSTALL_PRIVATE_LIB, COLLECTOR_FILE, &err) == 0;
    if (found)
        corescope_on_fork(after_fork_in_child);
    else
        profiler_note("%s; the program runs without sampling", err.message);
    profiler_unshield(saved);
    if (found)
        sample_this_process();
}
