#include "sampling/tally.h"

#include "base/clock.h"
#include "base/kernel.h"
#include "base/keyed.h"
#include "result/unsampled.h"
#include "sampling/account.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OWN_PREFIX "libTAU"

enum { ACCOUNT_NANOSECONDS = 150000000 };

/* The living thread with one number of the kernel's. */
struct tallied_thread {
    uint64_t born;                /* 0 if before the sampling */
    struct samples_thread *entry; /* NULL until its first sample */
    int32_t number;
    struct timer_log *log;
    bool is_alive, is_gone;
    pid_t name; /* in /proc; 0 until it is needed */
    struct account account;
    struct samples_account *balance;
};

static struct tallied_thread *thread_of(struct tally *tally, struct task task)
{
    if (task.pid != tally->channel->pid || tally->replaced)
        return NULL;
    return KEYED_ELEMENT(&tally->tids, task.tid, tally->threads, tally->thread_count);
}

static void find_log(struct channel *channel, struct tallied_thread *thread, pid_t tid)
{
    for (size_t i = 0; !thread->log && i < channel->shape.count; i++)
        if (channel->logs[i].tid == tid)
            thread->log = &channel->logs[i];
    if (thread->log && thread->log->count && thread->entry)
        thread->entry->node = thread->log->first_node;
}

static void add_entry(struct tally *tally, struct tallied_thread *thread, pid_t tid)
{
    if (thread->entry)
        return;
    thread->number = tally->store.thread_count;
    thread->entry = store_add_thread(&tally->store);
    /* The record of a process without logs has one node: the main thread's root. */
    if (thread->entry && !tally->channel->shape.count && tid == tally->channel->pid)
        thread->entry->node = 0;
}

/* The innermost timer at a time. False if the log has been overwritten since. */
static bool find_context(struct channel *channel, const struct timer_log *log, uint64_t time,
                         int32_t *node)
{
    uint64_t high = log->count, length = channel->shape.length;
    uint64_t oldest = high >= length ? high - length + 1 : 0, low = oldest;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (channel_change(channel, log, middle)->time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == oldest)
        return !oldest;
    int32_t found = channel_change(channel, log, low - 1)->node;
    if (log->count - (low - 1) >= length)
        return false;
    *node = found;
    return true;
}

static void note_lifetime(const struct tally *tally, struct tallied_thread *thread, uint64_t time)
{
    if (thread->entry)
        thread->entry->seconds = (double)(time - (thread->born ? thread->born : tally->started)) /
                                 NANOSECONDS_PER_SECOND;
}

/* The profiler's wrappers of main() and the like are no callers of the program's. */
static size_t drop_own_callers(const struct spaces *spaces, struct site *frames, size_t count)
{
    size_t kept = count > 0;
    for (size_t i = 1; i < count; i++) {
        const char *path = keyset_key(&spaces->files, frames[i].file);
        if (strncmp(basename(path), OWN_PREFIX, strlen(OWN_PREFIX)) != 0)
            frames[kept++] = frames[i];
    }
    return kept;
}

static size_t find_frames(struct tally *tally, const struct sample *sample,
                          struct site frames[static STACKS_MOST_FRAMES])
{
    const struct sampling_request *request = &tally->channel->request;
    struct spaces *spaces = &tally->feed->spaces;
    enum stack_end end;
    size_t count = stacks_walk(tally->stacks, spaces, sample, frames, request->depth, &end);
    count = tally->select ? tally->select(tally, frames, count)
                          : drop_own_callers(spaces, frames, count);
    bool is_as_chosen = end == STACK_AT_CAPACITY && request->has_chosen_depth &&
                        request->depth < STACKS_MOST_FRAMES;
    if (!count || request->depth == 1 || end == STACK_WHOLE || is_as_chosen)
        return count;
    count -= count == STACKS_MOST_FRAMES;
    frames[count] = (struct site){spaces_file(spaces, SAMPLES_CUT)};
    return count + (frames[count].file >= 0);
}

static size_t add_kernel_frame(struct spaces *spaces, struct site *frames, size_t count)
{
    struct site kernel = {spaces_file(spaces, UNSAMPLED_KERNEL_ROW)};
    if (kernel.file < 0 || count == STACKS_MOST_FRAMES)
        return count;
    memmove(frames + 1, frames, count * sizeof *frames);
    *frames = kernel;
    return count + 1;
}

static void on_sample(void *context, const struct sample *sample)
{
    struct tally *tally = context;
    struct channel *channel = tally->channel;
    struct tallied_thread *thread = thread_of(tally, sample->task);
    if (!thread)
        return;
    uint64_t periods = 1 + sample->further_periods;
    thread->is_alive = true;
    thread->account.periods += periods;
    struct site frames[STACKS_MOST_FRAMES];
    size_t count = find_frames(tally, sample, frames);
    if (!count && tally->select)
        return;
    if (sample->is_in_kernel && channel->request.is_for_analyst)
        count = add_kernel_frame(&tally->feed->spaces, frames, count);
    add_entry(tally, thread, sample->task.tid);
    find_log(channel, thread, sample->task.tid);
    int32_t timer = LIVE_NONE;
    if (thread->log ? !find_context(channel, thread->log, sample->time, &timer)
                    : channel->logs_exhausted)
        tally->store.header->without_context += periods;
    while (
        periods && thread->entry &&
        store_add_sample(&tally->store, &tally->feed->spaces, thread->number, timer, frames, count))
        periods--;
    tally->unstored += periods;
    thread->account.periods -= periods;
}

static bool read_times(const struct channel *channel, struct tallied_thread *thread, pid_t tid,
                       struct thread_times *times)
{
    char folder[sizeof channel->folder + sizeof "/task/2147483647"];
    if (thread->log && thread->log->has_ended) {
        *times = log_last_times(thread->log);
        return true;
    }
    if (thread->is_gone)
        return false;
    if (!thread->name)
        thread->name = tasks_name(channel->folder, channel->pid, tid);
    snprintf(folder, sizeof folder, "%s/task/%d", channel->folder, (int)thread->name);
    return tasks_read_times(folder, times);
}

/* A thread that only sleeps has no sample, but the record may know it. */
static void settle_account(struct tally *tally, struct tallied_thread *thread, pid_t tid)
{
    const struct samples_header *header = tally->store.header;
    struct thread_times now;
    if (!header || !(header->seconds_per_sample > 0))
        return;
    if (thread->log ? thread->log->count > 0 : tally->select && tid == tally->channel->pid)
        add_entry(tally, thread, tid);
    if (!thread->entry || !read_times(tally->channel, thread, tid, &now))
        return;
    find_log(tally->channel, thread, tid);
    if (!thread->account.first.read_at)
        thread->account = (struct account){now};
    if (thread->balance || (thread->balance = store_add_account(&tally->store, thread->number)))
        account_settle(&thread->account, &now, header->seconds_per_sample,
                       tally->channel->with_kernel, thread->balance->seconds);
}

static void on_death(void *context, struct task task, uint64_t time)
{
    struct tally *tally = context;
    struct tallied_thread *thread = thread_of(tally, task);
    if (!thread)
        return;
    thread->is_gone = true;
    find_log(tally->channel, thread, task.tid);
    settle_account(tally, thread, task.tid);
    bool has_ended = thread->log && thread->log->has_ended;
    note_lifetime(tally, thread, has_ended ? thread->log->read_at : time);
    if (thread->log) {
        thread->log->count = 0;
        thread->log->has_ended = false;
        thread->log->tid = 0;
    }
    *thread = (struct tallied_thread){.born = time};
}

static void on_birth(void *context, struct task task, struct task parent, uint64_t time)
{
    struct tallied_thread *thread = thread_of(context, task);
    (void)parent;
    if (thread)
        *thread =
            (struct tallied_thread){.born = time, .is_alive = true, .account.first.read_at = time};
}

static void on_exec(void *context, struct task task, uint64_t time)
{
    struct tally *tally = context;
    on_death(tally, task, time);
    tally->replaced |= task.pid == tally->channel->pid;
}

const struct feed_listener TALLY_LISTENER = {on_sample, on_birth, on_death, on_exec};

int tally_open_store(struct tally *tally, const struct source *source, bool is_clock,
                     struct error *err)
{
    struct channel *channel = tally->channel;
    if (store_create(&tally->store, channel->record, err) < 0)
        return -1;
    struct samples_header *header = tally->store.header;
    header->resolution = tally->select ? SAMPLES_AS_ROUTINES : channel->request.resolution;
    header->seconds_per_sample = is_clock ? (double)source->period / NANOSECONDS_PER_SECOND : 0;
    header->count_per_sample = (double)source->period * source->encodings->scale;
    snprintf(header->event, sizeof header->event, "%s", source->name);
    snprintf(channel->event, sizeof channel->event, "%s", source->name);
    channel->period = is_clock ? source->period / 1000 : source->period;
    channel->with_kernel = source->with_kernel;
    return 0;
}

void tally_start(struct tally *tally)
{
    struct channel *channel = tally->channel;
    struct listed_task *list;
    tally->started = clock_nanoseconds(CLOCK_MONOTONIC);
    for (long i = tasks_list(&list, channel->folder, &(struct error){0}); i-- > 0;) {
        struct tallied_thread *thread = thread_of(tally, (struct task){channel->pid, list[i].tid});
        if (!thread)
            continue;
        *thread = (struct tallied_thread){.is_alive = true, .name = list[i].name};
        read_times(channel, thread, list[i].tid, &thread->account.first);
    }
    free(list);
}

static struct task task_at(const struct tally *tally, size_t number)
{
    return (struct task){tally->channel->pid, *(const pid_t *)keyset_key(&tally->tids, number)};
}

void tally_settle(struct tally *tally, bool is_due)
{
    uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    if (!tally->store.header)
        return;
    is_due |= now - tally->accounted >= ACCOUNT_NANOSECONDS;
    tally->accounted = is_due ? now : tally->accounted;
    for (size_t i = 0; i < tally->thread_count; i++) {
        struct tallied_thread *thread = &tally->threads[i];
        if (!thread->is_alive)
            continue;
        find_log(tally->channel, thread, task_at(tally, i).tid);
        if (is_due && !tally->replaced)
            settle_account(tally, thread, task_at(tally, i).tid);
        note_lifetime(tally, thread, now);
    }
    /* The losses of a feed that several tallies share are not any one's. */
    bool shares_feed = tally->select && !tally->channel->shape.count;
    tally->store.header->lost = (shares_feed ? 0 : tally->feed->lost) + tally->unstored;
    tally->store.header->throttled = shares_feed ? 0 : tally->feed->throttled;
}

/* No record tells of a death here. A thread that is gone before the drain has no later sample. */
static void drain_slots(struct tally *tally)
{
    for (size_t i = 0; i < tally->thread_count; i++) {
        struct task task = task_at(tally, i);
        tally->threads[i].is_gone = tally->threads[i].is_alive &&
                                    syscall(SYS_tgkill, task.pid, task.tid, 0) < 0 &&
                                    errno == ESRCH;
    }
    slots_drain(&tally->slots, tally->feed, &TALLY_LISTENER, tally);
    for (size_t i = 0; i < tally->thread_count; i++)
        if (tally->threads[i].is_gone)
            on_death(tally, task_at(tally, i), clock_nanoseconds(CLOCK_MONOTONIC));
}

void tally_update(struct tally *tally, bool is_due)
{
    if (tally->slots.channel)
        drain_slots(tally);
    else
        feed_drain(tally->feed, &TALLY_LISTENER, tally);
    tally_settle(tally, is_due);
}

void tally_clear(struct tally *tally)
{
    store_close(&tally->store);
    slots_clear(&tally->slots);
    keyset_clear(&tally->tids);
    free(tally->threads);
}
