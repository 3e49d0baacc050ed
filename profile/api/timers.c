/* TAU.h: timers, phases and tasks. */
#include "runtime/profiler/timers.h"

#include "base/text.h"
#include "profile/api/TAU.h"
#include "profile/library/filter.h"
#include "profile/library/life.h"
#include "runtime/core/tag.h"
#include "runtime/profiler/handles.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/tasks.h"

#include <stdlib.h>
#include <string.h>

#define USER_LABEL "TAU_USER"

/* All thread-local data must fit the little room that the C library keeps for dlopen(). */
enum { RECENT_TIMERS = 32 };

/* ---- Handles ---- */

void *Tau_get_timer(const char *name, const char *type, TauGroup_t group, const char *label)
{
    life_start();
    bool is_disabled = !group && label && strcmp(label, "TAU_DISABLE") == 0;
    struct region *timer = handles_timer(name, type, group, label);
    if (is_disabled)
        timers_set_group(timer, TAU_DISABLE);
    return timer;
}

void *Tau_get_numbered_timer(const char *name, const char *gap, long number, const char *type,
                             TauGroup_t group, const char *label)
{
    int saved = profiler_shield();
    char *numbered = name ? text_format("%s%s[%ld]", name, gap, number) : NULL;
    void *timer = Tau_get_timer(numbered, type, group, label);
    free(numbered);
    profiler_unshield(saved);
    return timer;
}

void *Tau_get_next_timer(const char *name, const char *gap, const char *type, TauGroup_t group,
                         const char *label)
{
    long former = name ? handles_count_execution(name) : -1;
    return former < 0 ? NULL : Tau_get_numbered_timer(name, gap, former + 1, type, group, label);
}

void *Tau_as_phase(void *timer)
{
    return handles_make_phase(timer);
}

void *Tau_in_function(void *timer, const char *function)
{
    if (timer)
        ((struct region *)timer)->scope = function;
    return timer;
}

void *Tau_map_timer(void *timer, TauGroup_t key)
{
    handles_file(key, timer);
    return timer;
}

void *Tau_get_mapped_timer(TauGroup_t key)
{
    return handles_find(key);
}

void Tau_rename_timer(void *timer, const char *name, const char *type, const char *label)
{
    handles_rename(timer, name, type, label);
}

void Tau_set_timer_group(void *timer, TauGroup_t group)
{
    timers_set_group(timer, group);
}

const char *Tau_get_timer_name(void *timer)
{
    return handles_name(timer);
}

const char *Tau_get_timer_type(void *timer)
{
    return handles_type(timer);
}

const char *Tau_get_timer_label(void *timer)
{
    return handles_label(timer);
}

TauGroup_t Tau_get_timer_group(void *timer)
{
    return !timer || timers_group(timer) == GROUP_NONE ? TAU_DISABLE : timers_group(timer);
}

/* ---- Starting and stopping ---- */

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

void *Tau_get_named_timer(const char *name)
{
    return named_timer(name);
}

void Tau_start(const char *name)
{
    profiler_enter(named_timer(name));
}

typedef bool timer_test(const struct region *timer, const char *wanted);

/* The innermost open timer that passes the test, which may be NULL for any. */
static struct region *innermost_timer(timer_test *accepts, const char *wanted)
{
    const struct node *node = corescope_thread ? corescope_thread->top : NULL;
    /* The last two are the root and the base of the tree. */
    for (; node && node->parent && node->parent->parent; node = node->parent)
        if (node->region->kind == LIVE_TIMER && (!accepts || accepts(node->region, wanted)))
            return node->region;
    return NULL;
}

static bool is_named(const struct region *timer, const char *wanted)
{
    return strcmp(timer->name, wanted) == 0;
}

void Tau_stop(const char *name)
{
    struct region *open = name ? innermost_timer(is_named, name) : NULL;
    profiler_leave(open ? open : named_timer(name));
}

void Tau_start_current_timer(void *timer)
{
    timers_enter_for_any_stop(timer);
}

void Tau_stop_current_timer(void)
{
    if (!timers_take_skipped_start())
        profiler_leave(innermost_timer(NULL, NULL));
}

void *Tau_get_dynamic_timer(const char *name)
{
    long former = name ? handles_count_execution(name) : -1;
    return former < 0 ? NULL : Tau_get_numbered_timer(name, "", former, NULL, TAU_DEFAULT, "");
}

void Tau_dynamic_start(const char *name)
{
    profiler_enter(Tau_get_dynamic_timer(name));
}

static bool is_execution_of(const struct region *timer, const char *stem)
{
    size_t length = strlen(stem);
    return strncmp(timer->name, stem, length) == 0 &&
           strrchr(timer->name, '[') == timer->name + length;
}

void Tau_dynamic_stop(const char *name)
{
    struct region *open = name ? innermost_timer(is_execution_of, name) : NULL;
    profiler_leave(open ? open : named_timer(name));
}

/* ---- The open timers ---- */

static bool is_in_function(const struct region *timer, const char *function)
{
    return timer->scope == function;
}

void Tau_relabel_scope(const char *function, const char *label)
{
    struct region *timer = innermost_timer(is_in_function, function);
    if (timer && label && strcmp(handles_label(timer), label) != 0)
        handles_rename(timer, NULL, NULL, label);
}

void Tau_parameter(const char *name, long value)
{
    timers_add_parameter(name, value);
}

/* The base of the tree is no timer. */
static void *unless_base(struct node *node)
{
    return node && node->parent ? node : NULL;
}

void *Tau_get_open_timer(void)
{
    return unless_base(corescope_thread ? corescope_thread->top : NULL);
}

void *Tau_get_outer_timer(void *open)
{
    return unless_base(open ? ((struct node *)open)->parent : NULL);
}

const char *Tau_get_open_name(void *open)
{
    int saved = profiler_shield();
    char *name = open ? filter_name_of(((struct node *)open)->region) : NULL;
    const char *kept = name ? handles_keep(name, strlen(name)) : NULL;
    free(name);
    profiler_unshield(saved);
    return kept;
}

/* ---- Tasks ---- */

int Tau_create_task(void)
{
    life_start();
    return tasks_create();
}

void Tau_start_task_timer(void *timer, int task)
{
    tasks_enter(task, timer);
}

void Tau_stop_task_timer(void *timer, int task)
{
    tasks_leave(task, timer);
}

void Tau_set_thread(int number)
{
    tasks_renumber_caller(number);
}
