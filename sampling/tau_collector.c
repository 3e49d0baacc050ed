/* Samples the process that started it, until that finishes or dies. See channel.h. */
#include "base/kernel.h"
#include "result/live/start_up.h"
#include "sampling/extras.h"
#include "sampling/probes/choice.h"
#include "sampling/tally.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    ROUND_MILLISECONDS = 200,
    SLOTS_ROUND_MILLISECONDS = 50,
    PLAIN_BUFFER_BYTES = 256 << 10,
    STACKS_BUFFER_BYTES = 4 << 20,
};

struct collector {
    struct tally tally; /* comes first, so that a tally leads here */
    struct choice choice;
};

static size_t keep_chosen(struct tally *tally, struct site *frames, size_t count)
{
    return choice_keep(&((struct collector *)tally)->choice, frames, count);
}

static int choose_routines(struct collector *collector, struct error *err)
{
    const struct sampling_request *request = &collector->tally.channel->request;
    SCOPED(strlist_clear) struct strlist lines = {0};
    strlist_split(&lines, request->routines, "\n");
    if (!lines.count)
        return lines.failed ? error_no_memory(err) : 0;
    collector->tally.select = keep_chosen;
    struct strlist rules = {lines.items + 1, lines.count - 1};
    return choice_make(&collector->choice, *lines.items, &rules, err) < 0
               ? -1
               : choice_number_files(&collector->choice, &collector->tally.feed->spaces, err);
}

/* The process waits for us, but threads that its libraries have started may come and go. */
static int open_threads(struct tally *tally, struct source *source, struct error *err)
{
    struct listed_task *list;
    long count = tasks_list(&list, tally->channel->folder, err);
    int status = count < 0 ? -1 : 0;
    for (long i = 0; i < count && status == 0; i++)
        if (source_open(source, tally->feed, list[i].tid, FEED_THREADS_ONLY, err) < 0 &&
            err->code != ESRCH)
            status = -1;
    free(list);
    return status;
}

/* An event that cannot be had gives way to the clock, with a note, and that to CPU timers. */
static int open_source(struct tally *tally, struct source *source, bool *clock, struct error *err)
{
    const struct sampling_request *request = &tally->channel->request;
    uint64_t period = request->period;
    *clock = false;
    if (*request->event) {
        if (source_event(source, request->event, period, err) == 0 &&
            open_threads(tally, source, err) == 0)
            return 0;
        error_format(&tally->channel->note, 0, "cannot sample %s: %s; sampling CPU time instead",
                     request->event, err->message);
        rings_clear(&tally->feed->rings);
        period = 0;
    }
    *clock = true;
    source_clock(source, period ? period : CHANNEL_DEFAULT_MICROSECONDS);
    if (open_threads(tally, source, err) == 0)
        return 0;
    rings_clear(&tally->feed->rings);
    /* A timer that expires in the kernel fires on the way back. */
    tally->channel->by_cpu_timers = source->with_kernel = true;
    return slots_open(&tally->slots, tally->channel, err);
}

static int start(struct collector *collector, struct error *err)
{
    struct tally *tally = &collector->tally;
    struct channel *channel = tally->channel;
    struct source source;
    bool clock, unwinds = channel->request.depth > 1;
    *tally->feed = (struct feed){.whole_state = unwinds, .stack_bytes = channel->shape.stack_bytes};
    if (choose_routines(collector, err) < 0 || open_source(tally, &source, &clock, err) < 0 ||
        rings_map(&tally->feed->rings, unwinds ? STACKS_BUFFER_BYTES : PLAIN_BUFFER_BYTES, err) <
            0 ||
        tally_open_store(tally, &source, clock, err) < 0)
        return -1;
    rings_control(&tally->feed->rings, PERF_EVENT_IOC_ENABLE, NULL);
    spaces_read(&tally->feed->spaces, channel->pid, channel->folder);
    tally_start(tally);
    channel->collector = getpid();
    return 0;
}

static void collect(struct tally *tally, int wake)
{
    struct channel *channel = tally->channel;
    char program[sizeof channel->folder + sizeof "/exe"];
    snprintf(program, sizeof program, "%s/exe", channel->folder);
    tally->stacks->resolver.running_program = program;
    struct pollfd others[] = {{wake}, {(int)syscall(KERNEL_PIDFD_OPEN, channel->pid, 0)}};
    int round = channel->by_cpu_timers ? SLOTS_ROUND_MILLISECONDS : ROUND_MILLISECONDS;
    bool is_in_start_up = channel->request.is_for_analyst;
    SCOPED(extras_clear) struct extras extras = {0};
    extras_start(&extras, channel, &tally->store, &tally->feed->spaces);
    (void)!write(CHANNEL_READY_FD, "", 1);
    for (bool over = false; !over && !tally->replaced;) {
        struct signalfd_siginfo received = {0};
        rings_wait(&tally->feed->rings, others, 2, extras_milliseconds(&extras, round));
        if (others[0].revents && read(wake, &received, sizeof received) < 0)
            break;
        uint32_t asked = channel->asked;
        over = others[1].revents || (kill(channel->pid, 0) < 0 && errno == ESRCH) ||
               (channel->is_ending && asked != channel->served);
        if (over)
            feed_stop(tally->feed);
        bool ends_start_up = is_in_start_up && start_up_is_marked(channel->record);
        tally_update(tally, asked != channel->served || ends_start_up);
        if (!tally->replaced)
            extras_update(&extras, over || asked != channel->served);
        if (ends_start_up)
            start_up_mark_samples(channel->record, tally->store.header);
        is_in_start_up &= !ends_start_up;
        if (over || tally->replaced || asked != channel->served)
            store_restore(&tally->store, channel->record);
        if (over)
            store_close(&tally->store);
        if (atomic_exchange(&channel->served, asked) != asked)
            syscall(SYS_futex, &channel->served, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
    }
    tally->stacks->resolver.running_program = NULL;
}

/* A batch system signals all of a job's processes, and the program may well go on for a while. */
static int take_signals(void)
{
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    sigemptyset(&signals);
    sigaddset(&signals, SAMPLES_WAKE_SIGNAL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

int main(void)
{
    struct stat status;
    struct feed feed = {0};
    struct stacks stacks = {0};
    struct channel *channel = MAP_FAILED;
    if (fstat(CHANNEL_FD, &status) == 0 && (size_t)status.st_size >= sizeof(struct channel))
        channel = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_FD, 0);
    if (channel == MAP_FAILED) {
        fputs(COLLECTOR_FILE ": TAU_SAMPLING=1 starts this program; it is not a command\n", stderr);
        return EXIT_FAILURE;
    }
    struct collector collector = {{channel, &feed, &stacks}};
    struct error err;
    int wake = take_signals();
    if (start(&collector, &err) == 0)
        collect(&collector.tally, wake);
    else
        channel->note = err;
    tally_clear(&collector.tally);
    choice_clear(&collector.choice);
    feed_clear(&feed);
    stacks_clear(&stacks);
    return EXIT_SUCCESS;
}
