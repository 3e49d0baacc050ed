#include "sampling/tally.h"

#include "base/clock.h"
#include "base/keyed.h"

#include <stdlib.h>
#include <string.h>

#define OWN_PREFIX "libTAU"

/* The living thread with one number of the kernel's. */
struct tallied_thread {
    uint64_t born;                /* 0 if before the sampling */
    struct samples_thread *entry; /* NULL until its first sample */
    int32_t number;
    struct timer_log *log;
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
        if (channel->logs[i].tid == tid && channel->logs[i].count)
            thread->log = &channel->logs[i];
    if (thread->log && thread->entry)
        thread->entry->node = thread->log->first_node;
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

static void on_sample(void *context, const struct sample *sample)
{
    struct tally *tally = context;
    struct channel *channel = tally->channel;
    struct tallied_thread *thread = thread_of(tally, sample->task);
    if (!thread)
        return;
    if (!thread->entry) {
        thread->number = tally->store.thread_count;
        thread->entry = store_add_thread(&tally->store);
    }
    find_log(channel, thread, sample->task.tid);
    int32_t timer = LIVE_NONE;
    if (thread->log ? !find_context(channel, thread->log, sample->time, &timer)
                    : channel->logs_exhausted)
        tally->store.header->without_context++;
    struct site frames[STACKS_MOST_FRAMES];
    size_t count =
        stacks_walk(&tally->stacks, &tally->feed.spaces, sample, frames, channel->request.depth);
    count = drop_own_callers(&tally->feed.spaces, frames, count);
    if (!thread->entry ||
        !store_add_sample(&tally->store, &tally->feed.spaces, thread->number, timer, frames, count))
        tally->unstored++;
}

static void on_birth(void *context, struct task task, struct task parent, uint64_t time)
{
    struct tallied_thread *thread = thread_of(context, task);
    (void)parent;
    if (thread)
        *thread = (struct tallied_thread){.born = time};
}

static void on_death(void *context, struct task task, uint64_t time)
{
    struct tally *tally = context;
    struct tallied_thread *thread = thread_of(tally, task);
    if (!thread)
        return;
    find_log(tally->channel, thread, task.tid);
    note_lifetime(tally, thread, time);
    if (thread->log) {
        thread->log->count = 0;
        thread->log->tid = 0;
    }
    *thread = (struct tallied_thread){.born = time};
}

static void on_exec(void *context, struct task task, uint64_t time)
{
    struct tally *tally = context;
    on_death(tally, task, time);
    tally->replaced |= task.pid == tally->channel->pid;
}

void tally_update(struct tally *tally)
{
    static const struct feed_listener listener = {on_sample, on_birth, on_death, on_exec};
    feed_drain(&tally->feed, &listener, tally);
    uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    for (size_t i = 0; i < tally->thread_count; i++) {
        if (!tally->threads[i].entry)
            continue;
        find_log(tally->channel, &tally->threads[i], *(const pid_t *)keyset_key(&tally->tids, i));
        note_lifetime(tally, &tally->threads[i], now);
    }
    tally->store.header->lost = tally->feed.lost + tally->unstored;
    tally->store.header->throttled = tally->feed.throttled;
}

void tally_clear(struct tally *tally)
{
    store_close(&tally->store);
    feed_clear(&tally->feed);
    stacks_clear(&tally->stacks);
    keyset_clear(&tally->tids);
    free(tally->threads);
}
