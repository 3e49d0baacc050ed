/* TAU.h: user events, metadata and the node. */
#include "base/secrets.h"
#include "base/text.h"
#include "profile/api/TAU.h"
#include "profile/library/filter.h"
#include "profile/library/life.h"
#include "result/tau/file.h"
#include "runtime/profiler/events.h"
#include "runtime/profiler/handles.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/tasks.h"
#include "runtime/profiler/timers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An event's handle is the address of its region, with this bit for a context event. */
enum { WITH_CONTEXT = 1 };

void *Tau_get_event(const char *name, int with_context)
{
    char *event = name ? (char *)profiler_event(name) : NULL;
    return event && with_context ? event + WITH_CONTEXT : event;
}

static struct region *region_of(void *event)
{
    return (struct region *)((uintptr_t)event & ~(uintptr_t)WITH_CONTEXT);
}

static bool wants_context(void *event)
{
    return (uintptr_t)event & WITH_CONTEXT && !(region_of(event)->traits & TRAIT_WITHOUT_CONTEXT);
}

void Tau_event(void *event, double value)
{
    profiler_trigger(region_of(event), value, wants_context(event));
}

void Tau_task_event(void *event, double value, int task)
{
    tasks_trigger(task, region_of(event), value, wants_context(event));
}

void Tau_rename_event(void *event, const char *name)
{
    handles_rename(region_of(event), name, NULL, NULL);
}

void Tau_set_event_context(void *event, int on)
{
    if (event && on)
        region_of(event)->traits &= ~(unsigned)TRAIT_WITHOUT_CONTEXT;
    else if (event)
        region_of(event)->traits |= TRAIT_WITHOUT_CONTEXT;
}

void Tau_message(int tag, int peer, long bytes, int is_sent)
{
    /* MPI's own communicators have hashes as their identities. */
    enum { BY_HAND = 1 };
    if (bytes >= 0)
        events_add_message((struct profiler_message){peer, tag, (uint64_t)bytes, BY_HAND}, is_sent);
}

unsigned long Tau_create_trigger(const char *name)
{
    static atomic_ulong count;
    unsigned long number = count++;
    if (!number && life_start())
        profiler_note("the trigger '%s' calls nothing, since no plug-in is loaded",
                      name ? name : "");
    return number;
}

void Tau_metadata(const char *key, const char *value)
{
    if (!key || !life_start())
        return;
    int saved = profiler_shield();
    char *copy = strdup(value ? value : "");
    if (copy) {
        secrets_hide_value(key, copy);
        corescope_metadata(key, copy);
    }
    free(copy);
    profiler_unshield(saved);
}

/* Takes over the key. */
static void add_under(char *key, const char *value, int saved_errno)
{
    Tau_metadata(key, value);
    free(key);
    profiler_unshield(saved_errno);
}

void Tau_iteration_metadata(const char *key, long iteration, const char *value)
{
    int saved = profiler_shield();
    add_under(key ? text_format("%s_|_%ld", key, iteration) : NULL, value, saved);
}

void Tau_task_metadata(const char *key, const char *value, int task)
{
    int saved = profiler_shield();
    add_under(key ? text_format("%s [thread %d]", key, task) : NULL, value, saved);
}

/* Programs declare this one themselves, with types of their own choice. */
EXPORTED extern __typeof__(Tau_task_metadata) Tau_metadata_task
    __attribute__((alias("Tau_task_metadata")));

void Tau_context_metadata(const char *key, const char *value)
{
    struct thread *thread = key ? thread_hold(true) : NULL;
    if (!thread)
        return;
    int saved = profiler_shield();
    struct region_totals totals;
    char *timer = filter_name_of(thread->top->region), *whole;
    corescope_totals(thread, thread->top->region, &totals, NULL, 0);
    if (timer && asprintf(&whole, TAU_CONTEXT_KEY, key, timer, totals.calls + 1,
                          clock_nanoseconds(CLOCK_REALTIME) / 1000) >= 0) {
        Tau_metadata(whole, value);
        free(whole);
    }
    free(timer);
    profiler_unshield(saved);
    thread_release(thread);
}

void Tau_init(void)
{
    struct thread *thread = life_start() ? thread_hold(true) : NULL;
    if (thread)
        thread_release(thread);
}

void Tau_set_node(int node)
{
    profiler_set_node(node);
}

int Tau_get_node(void)
{
    return profiler_node();
}
