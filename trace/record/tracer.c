#include "trace/record/tracer.h"

#include "base/install.h"
#include "runtime/profiler/detached.h"
#include "runtime/profiler/profiler.h"
#include "trace/record/job.h"
#include "trace/record/stream.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static char directory[PATH_MAX];
static const struct trace_format *format;
static atomic_bool has_counters;

/* Strings follow one another without padding. */
static void put_strings(const char *const *strings)
{
    char word[sizeof(uint64_t)];
    size_t used = 0;
    for (; *strings; strings++) {
        for (size_t i = 0, size = strlen(*strings) + 1; i < size; i++) {
            word[used++] = (*strings)[i];
            if (used < sizeof word)
                continue;
            stream_put_bytes(word, used);
            used = 0;
        }
    }
    stream_put_bytes(word, used);
}

static void define_region(const struct region *region, uint32_t number)
{
    struct live_region entry = {
        .kind = region->kind, .line = region->line, .address = region->address};
    size_t size =
        sizeof entry + strlen(region->name) + strlen(region->file) + strlen(region->label) + 3;
    stream_put(raw_heading(RAW_REGION, number, (uint32_t)size));
    stream_put_bytes(&entry, sizeof entry);
    put_strings((const char *[]){region->name, region->file, region->label, NULL});
}

static void put_counters(struct thread *thread, const struct node *node, const uint64_t *reading)
{
    double values[RAW_COUNTERS_PER_GROUP];
    uint32_t group;
    size_t count =
        corescope_events_at(thread, node, reading, &group, values, RAW_COUNTERS_PER_GROUP);
    if (!has_counters)
        has_counters = true;
    for (uint32_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        stream_put_event(RAW_COUNTER, RAW_COUNTERS_PER_GROUP * group + i, reading[READING_TICKS]);
        stream_put_bytes(&values[i], sizeof *values);
    }
}

__attribute__((noinline)) static void observe_rarely(struct thread *thread, const struct node *node,
                                                     bool entering, const uint64_t *reading)
{
    const struct live_node *totals = node->totals;
    if (!stream_ready(thread))
        return;
    if (entering && !totals->calls)
        define_region(node->region, totals->region);
    if (totals->width > 1)
        put_counters(thread, node, reading);
    stream_put_event(entering ? RAW_ENTER : RAW_LEAVE, totals->region, reading[READING_TICKS]);
    if (!entering && !thread->top->parent)
        stream_close();
}

/* The usual case calls nothing, and so saves no registers. */
static void observe(struct thread *thread, const struct node *node, bool entering,
                    const uint64_t *reading)
{
    const struct live_node *totals = node->totals;
    if (!LIKELY(totals->calls && totals->width == 1 && node->depth > 1 &&
                stream_try_event(entering ? RAW_ENTER : RAW_LEAVE, totals->region,
                                 reading[READING_TICKS])))
        observe_rarely(thread, node, entering, reading);
}

/* An event's `mode` is the process that has defined it. Those of single lines would be too many. */
static void add_value(struct thread *thread, struct region *event, double value)
{
    if (event->address || !stream_ready(thread))
        return;
    int pid = (int)streams_process()->pid;
    if (__atomic_load_n(&event->mode, __ATOMIC_RELAXED) != pid) {
        define_region(event, event->number);
        __atomic_store_n(&event->mode, pid, __ATOMIC_RELAXED);
    }
    stream_put_event(RAW_VALUE, event->number, corescope_ticks());
    stream_put_bytes(&value, sizeof value);
}

/* The calling thread, held and with its stream open; or NULL. */
static struct thread *hold_stream(void)
{
    struct thread *thread = thread_hold(true);
    if (!thread || stream_ready(thread))
        return thread;
    thread_release(thread);
    return NULL;
}

static void add_world(int rank, int size)
{
    struct raw_process *process = streams_process();
    if (!process)
        return;
    process->node = rank;
    process->world_size = size;
}

static void add_communicator(uint64_t identity, const int32_t *members, int count)
{
    struct thread *thread = hold_stream();
    if (!thread)
        return;
    size_t size = (size_t)count * sizeof *members;
    stream_put(raw_heading(RAW_COMMUNICATOR, 0, (uint32_t)(sizeof identity + size)));
    stream_put(identity);
    stream_put_bytes(members, size);
    thread_release(thread);
}

static void add_message(const struct profiler_message *message, bool sent)
{
    struct thread *thread = message->peer >= 0 ? hold_stream() : NULL;
    if (!thread)
        return;
    stream_put_event(sent ? RAW_SEND : RAW_RECEIVE, 0, corescope_ticks());
    stream_put_bytes(message, sizeof *message);
    thread_release(thread);
}

bool tracer_has_counters(void)
{
    return has_counters;
}

void tracer_name_counters(const struct result *result)
{
    for (uint32_t group = 0; group < result->group_count; group++) {
        const struct result_group *events = &result->groups[group];
        for (uint32_t i = 0; i < events->event_count && i < RAW_COUNTERS_PER_GROUP; i++) {
            const char *name = events->events[i].name;
            stream_put(raw_heading(RAW_COUNTER_NAME, RAW_COUNTERS_PER_GROUP * group + i,
                                   (uint32_t)strlen(name) + 1));
            stream_put_bytes(name, strlen(name) + 1);
        }
    }
}

/* A process of its own does it, so that the program never loads the OTF2 library. */
static void convert(void)
{
    char converter[PATH_MAX];
    struct error err;
    if (install_path(converter, INSTALL_BIN, format->converter, &err) < 0 ||
        detached_run((char *[]){converter, directory, NULL}) != 0)
        profiler_note("%s was not written; try again with: %s %s", format->file, format->converter,
                      directory);
}

static void finish(bool in_order)
{
    if (!in_order)
        return;
    struct raw_process *process = streams_process();
    if (process)
        process->last_ticks = corescope_final_ticks();
    enum job_state state = process && streams_finish() ? job_leave(directory) : JOB_RUNNING;
    if (state == JOB_WHOLE)
        convert();
    /* Without MPI_Init(), the other ranks may not have begun yet. */
    else if (state == JOB_INCOMPLETE && process->world_size)
        profiler_note("%s was not written, since only some ranks are traced in %s; gather the "
                      "hosts' folders and give them to %s",
                      format->file, directory, format->converter);
}

corescope_observer *tracer_start(const char *folder, const struct trace_format *wanted,
                                 struct profiler_settings *profiler)
{
    static const struct message_listener listener = {add_world, add_communicator, add_message};
    snprintf(directory, sizeof directory, "%s", folder);
    format = wanted;
    profiler->on_end = finish;
    profiler->on_value = add_value;
    profiler->message_listener = &listener;
    streams_start(directory);
    return observe;
}
