/* User events. */
#include "runtime/profiler/events.h"

#include "result/result.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/settings.h"
#include "runtime/profiler/sparse.h"

#include <stdio.h>
#include <stdlib.h>

static struct region *sent_to_all, *received_from_all;
static struct sparse sent_to_peers;

struct region *profiler_event(const char *name)
{
    return corescope_region(LIVE_EVENT_NAME, name, NULL, 0, NULL);
}

void events_add(struct thread *thread, struct region *event, double value, bool with_context)
{
    corescope_user_event(thread, event, value, false);
    if (with_context && profiler_settings.keeps_contexts)
        corescope_user_event(thread, event, value, true);
    if (profiler_settings.on_value && event)
        profiler_settings.on_value(thread, event, value);
}

void profiler_trigger(struct region *event, double value, bool with_context)
{
    struct thread *thread = event ? thread_hold(true) : NULL;
    if (!thread)
        return;
    events_add(thread, event, value, with_context);
    thread_release(thread);
}

void profiler_trigger_for_mpi(struct region *event, double value)
{
    profiler_trigger(event, value, profiler_settings.keeps_mpi_contexts);
}

void events_start(void)
{
    if (!profiler_settings.tracks_messages)
        return;
    sent_to_all = profiler_event("Message size sent to all nodes");
    received_from_all = profiler_event("Message size received from all nodes");
}

bool profiler_tracks_messages(void)
{
    return sent_to_all;
}

const struct message_listener *profiler_message_listener(void)
{
    return profiler_settings.message_listener;
}

bool profiler_synchronises(void)
{
    return profiler_settings.synchronises_collectives;
}

static struct region *sent_to(int world_rank)
{
    struct region *_Atomic *known = sparse_at(&sent_to_peers, (size_t)world_rank, sizeof *known);
    if (known && *known)
        return *known;
    char name[64];
    snprintf(name, sizeof name, RESULT_TRAFFIC_EVENT "%d", world_rank);
    struct region *event = corescope_region(LIVE_EVENT_NAME, name, NULL, world_rank + 1, NULL);
    if (known)
        *known = event;
    return event;
}

void profiler_message_sent(int world_rank, double bytes)
{
    struct thread *thread = profiler_tracks_messages() ? thread_hold(true) : NULL;
    if (!thread)
        return;
    events_add(thread, sent_to_all, bytes, false);
    if (profiler_settings.by_peer && world_rank >= 0)
        events_add(thread, sent_to(world_rank), bytes, profiler_settings.keeps_mpi_contexts);
    thread_release(thread);
}

void profiler_message_received(double bytes)
{
    profiler_trigger(received_from_all, bytes, false);
}

/* In a trace, such messages have a communicator of their own, with all ranks. */
static void trace_message(struct profiler_message message, bool sent)
{
    static atomic_int defined_size;
    const struct message_listener *listener = profiler_settings.message_listener;
    if (!defined_size) {
        const struct live_process *process = corescope_process();
        int saved = profiler_shield(), size = process ? process->job_size : 0;
        int32_t *members = size ? calloc((size_t)size, sizeof *members) : NULL;
        profiler_unshield(saved);
        if (!members)
            return;
        for (int rank = 0; rank < size; rank++)
            members[rank] = rank;
        listener->communicator(message.communicator, members, size);
        defined_size = size;
        saved = profiler_shield();
        free(members);
        profiler_unshield(saved);
    }
    if (message.peer < defined_size)
        listener->message(&message, sent);
}

void events_add_message(struct profiler_message message, bool sent)
{
    if (profiler_settings.message_listener)
        trace_message(message, sent);
    if (sent)
        profiler_message_sent(message.peer, (double)message.bytes);
    else
        profiler_message_received((double)message.bytes);
}
