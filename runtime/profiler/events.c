/* User events. */
#include "runtime/profiler/events.h"

#include "runtime/profiler/profiler.h"
#include "runtime/profiler/sparse.h"
#include "runtime/profiler/tracing.h"

#include <pthread.h>
#include <stdio.h>

static bool keeps_contexts;
static struct region *sent_to_all, *received_from_all;
static bool by_peer;
static struct sparse sent_to_peers;

void events_configure(bool contexts)
{
    keeps_contexts = contexts;
}

struct region *profiler_event(const char *name)
{
    return corescope_region(LIVE_EVENT_NAME, name, NULL, 0, NULL);
}

struct region *profiler_event_at(const char *name, const void *code)
{
    return corescope_region_at(LIVE_EVENT_NAME, name, corescope_function(code));
}

void events_add(struct thread *thread, struct region *event, double value, bool with_context)
{
    corescope_user_event(thread, event, value, false);
    if (with_context && keeps_contexts)
        corescope_user_event(thread, event, value, true);
    if (tracing_is_on() && event)
        tracing_values(thread, event, value);
}

void profiler_trigger(struct region *event, double value, bool with_context)
{
    struct thread *thread = event ? thread_hold(true) : NULL;
    if (!thread)
        return;
    events_add(thread, event, value, with_context);
    thread_release(thread);
}

static void define_messages(void)
{
    by_peer = profiler_flag("TAU_COMM_MATRIX", false);
    if (!by_peer && !tracing_is_on() && !profiler_flag("TAU_TRACK_MESSAGE", false))
        return;
    sent_to_all = profiler_event("Message size sent to all nodes");
    received_from_all = profiler_event("Message size received from all nodes");
}

bool profiler_tracks_messages(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, define_messages);
    return sent_to_all;
}

static struct region *sent_to(int world_rank)
{
    struct region *_Atomic *known = sparse_at(&sent_to_peers, (size_t)world_rank, sizeof *known);
    if (known && *known)
        return *known;
    char name[64];
    snprintf(name, sizeof name, RESULT_TRAFFIC_EVENT "%d", world_rank);
    struct region *event = profiler_event(name);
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
    if (by_peer && world_rank >= 0)
        events_add(thread, sent_to(world_rank), bytes, true);
    thread_release(thread);
}

void profiler_message_received(double bytes)
{
    if (profiler_tracks_messages())
        profiler_trigger(received_from_all, bytes, false);
}
