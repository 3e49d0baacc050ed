#include "result/live/start_up.h"

#include "base/array.h"
#include "base/output.h"
#include "base/text.h"
#include "result/live/entries.h"
#include "result/live/event_format.h"
#include "result/live/mapped.h"
#include "result/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#define RECORD_COPY "%s.start-up"
#define SAMPLES_COPY "%s.start-up-samples"

/* ---- The copies ---- */

struct copy {
    char *bytes;
    size_t size;
};

static void copy_clear(struct copy *copy)
{
    free(copy->bytes);
}

/* Takes over `path`. The bytes are NULL if the file cannot be read. */
static struct copy read_copy(char *path)
{
    struct copy copy = {0};
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    free(path);
    if (fd < 0)
        return copy;
    size_t size = mapped_size_up_to(fd, UINT64_MAX);
    if ((copy.bytes = array_new(size, 1)))
        copy.size = mapped_copy_start(fd, copy.bytes, size);
    close(fd);
    return copy;
}

static int write_copy(const char *path, const void *bytes, size_t size, struct error *err)
{
    struct output output;
    if (!path)
        return error_no_memory(err);
    if (output_open(&output, path, err) < 0)
        return -1;
    fwrite(bytes, 1, size, output.stream);
    return output_commit(&output, err);
}

static void wake_collector(const char *record)
{
    char path[PATH_MAX];
    struct samples_header header;
    int fd = live_samples_path(path, record) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    if (mapped_copy_start(fd, &header, sizeof header) == sizeof header && header.collector > 0)
        kill(header.collector, SAMPLES_WAKE_SIGNAL);
    close(fd);
}

/* A copy has no use for the time of its process's start, so it keeps the ticks there. */
int start_up_mark(const char *record, uint64_t ticks, struct error *err)
{
    SCOPED(copy_clear) struct copy copy = read_copy(strdup(record));
    SCOPED_FREE char *path = text_format(RECORD_COPY, record);
    if (copy.size < sizeof(struct live_header))
        return 0;
    ((struct live_header *)copy.bytes)->started = ticks;
    if (write_copy(path, copy.bytes, copy.size, err) < 0)
        return -1;
    wake_collector(record);
    return 0;
}

bool start_up_is_marked(const char *record)
{
    SCOPED_FREE char *path = text_format(RECORD_COPY, record);
    return path && access(path, F_OK) == 0;
}

void start_up_mark_samples(const char *record, const struct samples_header *samples)
{
    SCOPED_FREE char *path = text_format(SAMPLES_COPY, record);
    write_copy(path, samples, samples->used, &(struct error){0});
}

/* ---- Taking them off ---- */

static void lower(const uint64_t *number, uint64_t by)
{
    *(uint64_t *)number -= by < *number ? by : *number;
}

static void lower_real(const double *number, double by)
{
    *(double *)number = fmax(*number - by, 0);
}

static void take_off_node(const struct live_node *node, const struct live_node *then,
                          uint64_t ticks)
{
    uint64_t *start = &live_start(node)[READING_TICKS], began = live_start(then)[READING_TICKS];
    uint64_t open = began && began < ticks ? ticks - began : 0;
    lower(&node->calls, then->calls);
    lower(&node->untimed_calls, then->untimed_calls);
    lower(&node->words[READING_TICKS], then->words[READING_TICKS] + (*start == began ? 0 : open));
    if (*start == began)
        *start += open;
}

static bool is_event(const struct live_entries *entries, const struct live_user_event *event,
                     const char *name)
{
    return strcmp(entries->regions[event->region]->strings, name) == 0;
}

/* A team's size is told as its region begins. A region that was under way keeps that. */
static uint64_t count_of(const struct live_entries *entries, const struct live_user_event *event)
{
    if (!is_event(entries, event, PARALLEL_TEAM_SIZE))
        return event->count;
    for (size_t i = 0; i < entries->user_event_count; i++)
        if (entries->user_events[i]->layout == event->layout &&
            is_event(entries, entries->user_events[i], PARALLEL_REGION_TIME))
            return entries->user_events[i]->count;
    return 0;
}

static void take_off_event(const struct live_user_event *event, const struct live_user_event *then,
                           uint64_t count)
{
    double part = then->count ? (double)count / (double)then->count : 0;
    lower(&event->count, count);
    lower_real(&event->sum, part * then->sum);
    lower_real(&event->sum_of_squares, part * then->sum_of_squares);
}

static void take_off_specimens(struct live_specimens *specimens, const struct live_specimens *then)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < specimens->count; i++) {
        bool is_old = false;
        for (uint32_t j = 0; j < then->count; j++)
            is_old |= then->items[j].name == specimens->items[i].name;
        if (!is_old)
            specimens->items[kept++] = specimens->items[i];
    }
    specimens->count = kept;
}

static void take_off_waits(const struct live_entries *now, const struct live_entries *then)
{
    for (size_t i = 0; i < then->site_count && i < now->site_count; i++) {
        lower(&now->sites[i]->calls, then->sites[i]->calls);
        lower(&now->sites[i]->ticks, then->sites[i]->ticks);
        lower(&now->sites[i]->untold_ticks, then->sites[i]->untold_ticks);
        lower(&now->sites[i]->sampled_calls, then->sites[i]->sampled_calls);
        lower(&now->sites[i]->sampled_ticks, then->sites[i]->sampled_ticks);
    }
    for (size_t i = 0; i < then->wait_count && i < now->wait_count; i++) {
        lower(&now->waits[i]->calls, then->waits[i]->calls);
        lower(&now->waits[i]->ticks, then->waits[i]->ticks);
        lower(&now->waits[i]->error_ticks, then->waits[i]->error_ticks);
    }
    for (size_t i = 0; i < then->specimens_count && i < now->specimens_count; i++)
        take_off_specimens((struct live_specimens *)now->specimens[i], then->specimens[i]);
}

/* Entries are only ever appended, so the copy's are the first of the record's. */
static void take_off_record(void *bytes, size_t size, const struct copy *copy)
{
    SCOPED(live_entries_clear) struct live_entries now = {0};
    SCOPED(live_entries_clear) struct live_entries then = {0};
    struct error ignored;
    live_entries_scan(&now, bytes, size, &ignored);
    live_entries_scan(&then, copy->bytes, copy->size, &ignored);
    for (size_t i = 0; i < then.node_count && i < now.node_count; i++)
        take_off_node(now.nodes[i], then.nodes[i], then.header->started);
    for (size_t i = 0; i < then.user_event_count && i < now.user_event_count; i++)
        take_off_event(now.user_events[i], then.user_events[i],
                       count_of(&then, then.user_events[i]));
    take_off_waits(&now, &then);
}

static void take_off_entry(const struct live_entry *entry, const struct live_entry *then)
{
    union any {
        struct samples_thread thread;
        struct samples_frame frame;
        struct samples_account account;
        struct samples_hits hits;
    };
    const union any *it = (const void *)entry, *old = (const void *)then;
    if (entry->type == SAMPLES_THREAD && entry->size >= sizeof it->thread)
        lower_real(&it->thread.seconds, old->thread.seconds);
    if (entry->type == SAMPLES_FRAME && entry->size >= sizeof it->frame)
        lower(&it->frame.samples, old->frame.samples);
    if (entry->type == SAMPLES_HITS && entry->size >= sizeof it->hits)
        lower(&it->hits.samples, old->hits.samples);
    if (entry->type == SAMPLES_ACCOUNT && entry->size >= sizeof it->account)
        for (size_t i = 0; i < UNSAMPLED_COUNT; i++)
            lower_real(&it->account.seconds[i], old->account.seconds[i]);
}

static void take_off_samples(const struct live_samples *samples, const struct copy *copy)
{
    size_t end = samples->size < copy->size ? samples->size : copy->size;
    for (size_t at = sizeof(struct samples_header); at + sizeof(struct live_entry) <= end;) {
        const struct live_entry *entry = (const void *)(samples->bytes + at);
        if (entry->size < sizeof *entry || entry->size > end - at || entry->size % sizeof(uint64_t))
            return;
        take_off_entry(entry, (const void *)(copy->bytes + at));
        at += entry->size;
    }
}

void start_up_take_off(const char *record, void *bytes, size_t size, struct live_samples *samples)
{
    SCOPED(copy_clear) struct copy of_record = read_copy(text_format(RECORD_COPY, record));
    if (!of_record.bytes)
        return;
    take_off_record(bytes, size, &of_record);
    SCOPED(copy_clear) struct copy of_samples = read_copy(text_format(SAMPLES_COPY, record));
    /* A collector that made no copy had ended, so all its samples are of the start-up. */
    if (!of_samples.bytes)
        samples->size = 0;
    take_off_samples(samples, &of_samples);
}
