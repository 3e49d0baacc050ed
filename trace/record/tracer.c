#include "trace/record/tracer.h"

#include "runtime/profiler/profiler.h"
#include "trace/record/files.h"
#include "trace/record/job.h"
#include "trace/record/stream.h"

#include <math.h>
#include <string.h>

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

/* The usual case calls nothing. profile/library/frame_hooks.c has it in assembly too. */
void tracer_observe(struct thread *thread, const struct node *node, bool entering,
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
    int pid = (int)files_process()->pid;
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

static void seal(void *unused)
{
    (void)unused;
    job_seal();
}

static void add_world(int rank, int size)
{
    struct raw_process *process = files_process();
    if (!process)
        return;
    process->node = rank;
    process->world_size = size;
    if (rank == 0)
        corescope_aside(seal, NULL);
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

static void note_ending(enum live_ending ending, bool is_final)
{
    struct raw_process *process = files_process();
    if (process) {
        double rate = corescope_seconds_per_tick();
        __atomic_store(&process->seconds_per_tick, &rate, __ATOMIC_RELAXED);
        process->node = process->world_size ? process->node : profiler_node();
        process->last_ticks = is_final                  ? corescope_final_ticks()
                              : ending == LIVE_REPLACED ? corescope_ticks()
                                                        : 0;
    }
    /* A child that has recorded nothing gets no later call, and may be its rank's last process. */
    if (!is_final && (process || ending != LIVE_EXITED)) {
        files_save();
        return;
    }
    stream_close();
    files_finish();
    job_leave(process && process->world_size);
}

static void become_child(void *unused)
{
    (void)unused;
    stream_abandon();
    files_abandon();
    job_inherit();
}

static void after_fork_in_child(void)
{
    int saved = profiler_shield();
    corescope_aside(become_child, NULL);
    profiler_unshield(saved);
}

corescope_observer *tracer_start(const char *folder, const struct trace_format *format,
                                 struct profiler_settings *profiler, struct error *err)
{
    static const struct message_listener listener = {add_world, add_communicator, add_message};
    if (job_join(folder, format, profiler->rank, profiler->family, err) < 0)
        return NULL;
    profiler->listeners[*profiler->listeners != NULL] = note_ending;
    profiler->on_value = add_value;
    profiler->message_listener = &listener;
    corescope_on_fork(after_fork_in_child);
    return tracer_observe;
}
