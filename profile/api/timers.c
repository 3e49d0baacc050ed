/* TAU.h: timers. */
#include "base/keyed.h"
#include "profile/api/TAU.h"
#include "profile/library/life.h"
#include "runtime/core/tag.h"
#include "runtime/core/tree.h"
#include "runtime/profiler/profiler.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USER_LABEL "TAU_USER"

/* All thread-local data must fit the little room that the C library keeps for dlopen(). */
enum { RECENT_TIMERS = 32 };

/* How often each dynamic timer has run in one thread. */
struct executions {
    struct keyset names;
    size_t *counts, count;
};

static pthread_key_t executions_key;

void *Tau_get_timer(const char *name, const char *type, TauGroup_t group, const char *label)
{
    life_start();
    if (!name || !type || !*type)
        return name ? profiler_timer(name, group, label) : NULL;
    char *whole;
    struct region *timer = NULL;
    int saved = profiler_shield();
    int length = asprintf(&whole, "%s %s", name, type);
    if (length >= 0) {
        timer = profiler_timer(whole, group, label);
        free(whole);
    }
    profiler_unshield(saved);
    return timer;
}

void *Tau_start_timer(void *timer)
{
    profiler_enter(timer);
    return timer;
}

void Tau_stop_timer(void *timer)
{
    profiler_leave(timer);
}

void Tau_stop_scope(void *const *timer)
{
    profiler_leave(*timer);
}

/* As in TAU, these belong to the group that is named TAU_USER, not to the mask. */
static struct region *named_timer(const char *name)
{
    static _Atomic TauGroup_t group;
    /* The process's table of names has a lock, which threads would wait for. */
    static __thread struct region *recent[RECENT_TIMERS];
    if (!name)
        return NULL;
    struct region **slot = &recent[tag_key(name, strlen(name)) % RECENT_TIMERS], *timer = *slot;
    if (timer && strcmp(timer->name, name) == 0)
        return timer;
    life_start();
    if (!group)
        group = Tau_get_group(USER_LABEL);
    return *slot = profiler_timer(name, group, USER_LABEL);
}

void Tau_start(const char *name)
{
    profiler_enter(named_timer(name));
}

/* The innermost open timer whose name `accepts` takes, which may be NULL for any. */
static struct region *innermost_timer(bool (*accepts)(const char *name, const char *wanted),
                                      const char *wanted)
{
    const struct node *node = corescope_thread ? corescope_thread->top : NULL;
    /* The last two are the root and the base of the tree. */
    for (; node && node->parent && node->parent->parent; node = node->parent)
        if (node->region->kind == LIVE_TIMER && (!accepts || accepts(node->region->name, wanted)))
            return node->region;
    return NULL;
}

static bool is_named(const char *name, const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

void Tau_stop(const char *name)
{
    struct region *open = name ? innermost_timer(is_named, name) : NULL;
    profiler_leave(open ? open : named_timer(name));
}

void Tau_stop_current_timer(void)
{
    profiler_leave(innermost_timer(NULL, NULL));
}

static void free_executions(void *pointer)
{
    struct executions *executions = pointer;
    keyset_clear(&executions->names);
    free(executions->counts);
    free(executions);
}

static void create_executions_key(void)
{
    pthread_key_create(&executions_key, free_executions);
}

/* NULL if memory is short. */
static size_t *executions_of(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_executions_key);
    struct executions *own = pthread_getspecific(executions_key);
    if (!own && (own = calloc(1, sizeof *own)))
        pthread_setspecific(executions_key, own);
    return own ? KEYED_TEXT(&own->names, name, own->counts, own->count) : NULL;
}

void Tau_dynamic_start(const char *name)
{
    char *numbered;
    struct region *timer = NULL;
    int saved = profiler_shield();
    size_t *executions = name ? executions_of(name) : NULL;
    if (executions && asprintf(&numbered, "%s[%zu]", name, (*executions)++) >= 0) {
        timer = profiler_timer(numbered, TAU_DEFAULT, "");
        free(numbered);
    }
    profiler_unshield(saved);
    profiler_enter(timer);
}

static bool is_execution_of(const char *name, const char *stem)
{
    size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && strrchr(name, '[') == name + length;
}

void Tau_dynamic_stop(const char *name)
{
    struct region *open = name ? innermost_timer(is_execution_of, name) : NULL;
    profiler_leave(open ? open : named_timer(name));
}
