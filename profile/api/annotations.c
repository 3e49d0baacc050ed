/* TAU.h: user events, metadata and the node. */
#include "base/secrets.h"
#include "profile/api/TAU.h"
#include "profile/library/filter.h"
#include "profile/library/life.h"
#include "result/tau/file.h"
#include "runtime/core/tree.h"
#include "runtime/profiler/profiler.h"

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

void Tau_event(void *event, double value)
{
    uintptr_t context = (uintptr_t)event & WITH_CONTEXT;
    profiler_trigger((struct region *)((uintptr_t)event - context), value, context);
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
