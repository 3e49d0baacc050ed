#include "sampling/probes/sampled.h"

#include "base/array.h"
#include "base/clock.h"
#include "result/live/record.h"
#include "sampling/stand_in.h"

#include <stdio.h>
#include <stdlib.h>

enum { PERIOD_MICROSECONDS = 1000, STACK_BYTES = 32 << 10, BUFFER_BYTES = 8 << 20 };

struct sampled_process {
    struct tally tally; /* comes first, so that a tally leads to its process */
    struct sampled_family *family;
    struct stand_in record;
    bool has_tried_files;
    size_t thread_count; /* that are alive */
    uint64_t born;       /* 0 until the first process executes the program */
};

static int create_files(struct sampled_process *process, struct error *err)
{
    struct sampled_family *family = process->family;
    struct record_shelter *shelter = &family->shelter;
    struct channel *channel = process->tally.channel;
    process->has_tried_files = true;
    if (family->records.count)
        roster_inherit(shelter->roster, shelter->roster->context + 1);
    if (stand_in_create(&process->record, channel->record, shelter->folder, shelter->roster,
                        channel->pid, shelter->metadata, err) < 0)
        return -1;
    if (strlist_add(&family->records, channel->record) < 0)
        return error_no_memory(err);
    return tally_open_store(&process->tally, &family->source, true, err);
}

/* A child that never runs a chosen routine is not worth a file. */
static size_t keep_chosen(struct tally *tally, struct site *frames, size_t count)
{
    struct sampled_process *process = (struct sampled_process *)tally;
    size_t kept = choice_keep(process->family->choice, frames, count);
    if (kept && !process->has_tried_files)
        create_files(process, &process->family->failure);
    return tally->store.header ? kept : 0;
}

static struct sampled_process *add_process(struct sampled_family *family, pid_t pid)
{
    struct sampled_process *process = calloc(1, sizeof *process);
    struct channel *channel = aligned_alloc(_Alignof(struct channel), sizeof *channel);
    if (!process || !channel ||
        !array_append(&family->processes, &family->process_count, sizeof(void *))) {
        free(process);
        free(channel);
        return error_null(&family->failure, "out of memory");
    }
    *channel = (struct channel){.request = {.depth = STACKS_MOST_FRAMES}, .pid = pid};
    snprintf(channel->folder, sizeof channel->folder, "/proc/%d", (int)pid);
    process->tally = (struct tally){channel, family->feed, &family->stacks, keep_chosen};
    process->family = family;
    return family->processes[family->process_count - 1] = process;
}

static struct sampled_process *process_of(const struct sampled_family *family, pid_t pid)
{
    for (size_t i = family->process_count; i-- > 0;)
        if (family->processes[i]->tally.channel->pid == pid)
            return family->processes[i];
    return NULL;
}

static void on_sample(void *context, const struct sample *sample)
{
    struct sampled_process *process = process_of(context, sample->task.pid);
    if (process)
        TALLY_LISTENER.sample(&process->tally, sample);
}

static void on_birth(void *context, struct task task, struct task parent, uint64_t time)
{
    struct sampled_process *process =
        task.pid == parent.pid ? process_of(context, task.pid) : add_process(context, task.pid);
    if (!process)
        return;
    process->born = process->born ? process->born : time;
    process->thread_count++;
    TALLY_LISTENER.birth(&process->tally, task, parent, time);
}

static void on_death(void *context, struct task task, uint64_t time)
{
    struct sampled_process *process = process_of(context, task.pid);
    if (!process)
        return;
    TALLY_LISTENER.death(&process->tally, task, time);
    process->thread_count -= process->thread_count > 0;
    stand_in_set_lifetime(&process->record, time - process->born);
}

static void on_exec(void *context, struct task task, uint64_t time)
{
    struct sampled_process *process = process_of(context, task.pid);
    if (process && !process->born)
        on_birth(context, task, task, time);
}

int sampled_open(struct sampled_family *family, pid_t pid, struct error *err)
{
    source_clock(&family->source, PERIOD_MICROSECONDS);
    family->feed->whole_state = true;
    family->feed->stack_bytes = STACK_BYTES;
    family->is_refused = source_open(&family->source, family->feed, pid, 0, err) < 0;
    if (family->is_refused)
        return error_context(err, "cannot sample");
    if (rings_map(&family->feed->rings, BUFFER_BYTES, err) < 0)
        return -1;
    struct sampled_process *first = add_process(family, pid);
    return first ? create_files(first, err) : error_no_memory(err);
}

static void remove_process(struct sampled_family *family, size_t number, int exit_status)
{
    struct sampled_process *process = family->processes[number];
    tally_clear(&process->tally);
    stand_in_close(&process->record, exit_status);
    free(process->tally.channel);
    free(process);
    family->processes[number] = family->processes[--family->process_count];
}

void sampled_update(struct sampled_family *family)
{
    static const struct feed_listener listener = {on_sample, on_birth, on_death, on_exec};
    feed_drain(family->feed, &listener, family);
    uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    for (size_t i = family->process_count; i-- > 0;) {
        struct sampled_process *process = family->processes[i];
        tally_settle(&process->tally, false);
        if (process->thread_count)
            stand_in_set_lifetime(&process->record, now - process->born);
        else if (i > 0)
            remove_process(family, i, LIVE_NONE);
    }
}

void sampled_finish(struct sampled_family *family, int exit_status)
{
    for (size_t i = family->process_count; i-- > 0;)
        remove_process(family, i, i ? LIVE_NONE : exit_status);
}

/* Only a program that never started still has its process here. It leaves no files. */
void sampled_clear(struct sampled_family *family)
{
    for (size_t i = 0; family->process_count && i < family->records.count; i++)
        live_remove(family->records.items[i]);
    sampled_finish(family, LIVE_NONE);
    free(family->processes);
    stacks_clear(&family->stacks);
    strlist_clear(&family->records);
}
