#include "runtime/profiler/timers.h"

#include "result/parallel.h"
#include "result/tau/name.h"
#include "runtime/profiler/gauges.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/switches.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Functions that call each other in turn can have as many paths as calls. */
enum { MOST_RECURSIVE_PATHS = 200000 };
static atomic_uint recursive_paths;

static void change_mode(struct region *region, int from, enum timer_mode to)
{
    __atomic_compare_exchange_n(&region->mode, &from, to, false, __ATOMIC_RELEASE,
                                __ATOMIC_RELAXED);
}

static void judge_if_new(struct region *region)
{
    if (region && __atomic_load_n(&region->mode, __ATOMIC_ACQUIRE) == TIMER_NEW) {
        /* Under a launcher that wants markers alone, the profiler does not start. */
        enum verdict verdict =
            profiler_settings.judge ? profiler_settings.judge(region) : VERDICT_EXCLUDED;
        if (verdict == VERDICT_NAMED)
            __atomic_store_n(&region->reads_shared, true, __ATOMIC_RELAXED);
        change_mode(region, TIMER_NEW, verdict == VERDICT_EXCLUDED ? TIMER_EXCLUDED : TIMER_TIMED);
    }
}

struct node *timers_add_node(struct thread *thread, struct region *region)
{
    judge_if_new(region);
    return corescope_child(thread, region);
}

struct node *timers_find_on_stack(const struct thread *thread, uintptr_t key)
{
    struct node *node = thread->top;
    while (node && node->region->key != key)
        node = node->parent;
    return node;
}

struct node *timers_stand_in(const struct thread *thread, uintptr_t key)
{
    struct node *node =
        recursive_paths < MOST_RECURSIVE_PATHS ? NULL : timers_find_on_stack(thread, key);
    /* Not the outermost call, whose caller would seem to have made these. */
    return node && node->recursive ? node : NULL;
}

struct node *timers_add_function(struct thread *thread, const void *function)
{
    struct node *node = timers_add_node(thread, corescope_function(function));
    if (node && node->recursive && ++recursive_paths == MOST_RECURSIVE_PATHS)
        profiler_note("recursion has made %d call paths: recursive calls on further paths are "
                      "counted, but their exclusive time goes to their callers",
                      MOST_RECURSIVE_PATHS);
    return node;
}

bool timers_may_start(struct thread *thread, const struct region *region)
{
    if (attention_wanted & ATTENTION_GAUGES)
        gauges_read_due(thread);
    return switches_admit(region->kind == LIVE_CODE ? GROUP_DEFAULT : timers_group(region));
}

bool profiler_admits(struct thread *thread, struct region *timer)
{
    if (!LIKELY(timer_mode(timer) == TIMER_TIMED))
        judge_if_new(timer);
    return timer_mode(timer) == TIMER_TIMED &&
           (LIKELY(!atomic_load_explicit(&attention_wanted, memory_order_relaxed)) ||
            timers_may_start(thread, timer));
}

void timers_review(struct thread *thread, const struct node *node)
{
    struct region_totals totals;
    if (!profiler_settings.throttle_seconds || node->recursive || node == thread->top)
        return;
    /* However quick an MPI call has been, the next one may wait for minutes. */
    unsigned long group = timers_group(node->region);
    if (group == GROUP_MESSAGE || group == GROUP_DIRECT_IO ||
        node->region->traits & TRAIT_ALWAYS_TIMED)
        return;
    corescope_totals(thread, node->region, &totals, NULL, 0);
    if (totals.calls >= profiler_settings.throttled_call &&
        totals.seconds < profiler_settings.throttle_seconds * (double)totals.calls)
        change_mode(node->region, TIMER_TIMED, TIMER_THROTTLED);
}

bool profiler_is_throttled(const struct region *timer)
{
    return timer && timer_mode(timer) == TIMER_THROTTLED;
}

static struct region *in_group(struct region *timer, unsigned long group)
{
    void *unset = NULL;
    if (timer)
        __atomic_compare_exchange_n(&timer->data, &unset, (void *)group, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED);
    return timer;
}

struct region *profiler_timer(const char *name, unsigned long group, const char *label)
{
    return in_group(corescope_region(LIVE_TIMER, name, NULL, 0, label), group);
}

void timers_set_group(struct region *timer, unsigned long group)
{
    if (!group)
        attention_wanted |= ATTENTION_SWITCHES;
    if (timer)
        __atomic_store_n(&timer->data, (void *)(group ? group : GROUP_NONE), __ATOMIC_RELAXED);
}

struct region *profiler_timer_at(const char *prefix, const void *routine)
{
    return in_group(corescope_region_at(LIVE_TIMER, prefix, corescope_function(routine)),
                    GROUP_DEFAULT);
}

struct region *profiler_call_site(const struct region *timer, const struct region *code)
{
    char name[128];
    snprintf(name, sizeof name, TAU_SITE_MARK "%s" TAU_SITE_SEPARATOR, timer->name);
    struct region *site = corescope_region_at(LIVE_TIMER, name, code);
    /* A select file names the function, not its sites. */
    if (site)
        change_mode(site, TIMER_NEW, TIMER_TIMED);
    return in_group(site, (uintptr_t)timer->data);
}

bool profiler_splits_by_site(const struct region *timer)
{
    return profiler_settings.splits_by_site && profiler_settings.judge(timer) != VERDICT_EXCLUDED;
}

ALWAYS_INLINE uint64_t enter(struct region *timer, uintptr_t stack_address)
{
    struct thread *thread = timer ? thread_hold(true) : NULL;
    if (!thread)
        return 0;
    struct node *node = tree_find(thread, timer->key);
    if (node || (node = timers_add_node(thread, timer)))
        timers_start(thread, node, stack_address);
    uint64_t started = !node || thread->top != node ? 0
                       : LIKELY(node->plain)        ? node->totals->words[1]
                                                    : live_start(node->totals)[READING_TICKS];
    thread_release(thread);
    return started;
}

void profiler_enter(struct region *timer)
{
    enter(timer, 0);
}

void profiler_enter_call(struct region *timer)
{
    enter(timer, (uintptr_t)__builtin_dwarf_cfa());
}

__thread uint64_t profiler_mpi_ticks __attribute__((tls_model("initial-exec")));
static __thread struct timespec untimed_since __attribute__((tls_model("initial-exec")));

uint64_t profiler_enter_mpi(struct region *timer)
{
    uint64_t started = enter(timer, (uintptr_t)__builtin_dwarf_cfa());
    if (!LIKELY(started))
        clock_gettime(CLOCK_MONOTONIC, &untimed_since);
    return started;
}

enum { MOST_NOTES = 10 };
typedef const struct region *_Atomic noted_regions[MOST_NOTES];

/* Each kind of mistake is named once for a region, and only for the first few regions. */
static bool deserves_note(noted_regions noted, const struct region *region)
{
    for (size_t i = 0; i < MOST_NOTES; i++) {
        const struct region *earlier = NULL;
        if (atomic_compare_exchange_strong(&noted[i], &earlier, region))
            return true;
        if (earlier == region)
            break;
    }
    return false;
}

static void note_stray_stop(const struct region *timer)
{
    static noted_regions noted;
    /* Its start may have been skipped. */
    if (timer_mode(timer) <= TIMER_TIMED && !(attention_wanted & ATTENTION_SWITCHES) &&
        deserves_note(noted, timer))
        profiler_note("the timer '%s' was stopped while it was not running", timer->name);
}

static void note_overlap(const struct region *outer, const struct region *inner)
{
    static noted_regions noted;
    if (!profiler_settings.name_of || !deserves_note(noted, inner))
        return;
    int saved = profiler_shield();
    char *ended = profiler_settings.name_of(outer), *running = profiler_settings.name_of(inner);
    if (ended && running)
        profiler_note("overlapping timers: '%s' ended while '%s', which began inside it, was "
                      "running; each keeps its whole time",
                      ended, running);
    free(ended);
    free(running);
    profiler_unshield(saved);
}

bool timers_stop_outer(struct thread *thread, uintptr_t key)
{
    const struct region *inner = thread->top->region;
    const struct node *node = corescope_leave(thread, key);
    /* Markers need not nest, and a timer may span parallel regions. */
    if (node && inner->kind != LIVE_MARKER && timers_group(inner) != GROUP_OPENMP)
        note_overlap(node->region, inner);
    return node;
}

ALWAYS_INLINE uint64_t leave(struct region *timer)
{
    struct thread *thread = timer ? thread_hold(false) : NULL;
    if (!thread)
        return 0;
    if (LIKELY(timers_is_innermost(thread, timer->key)))
        timers_stop_innermost(thread);
    else if (!timers_may_be_outer(thread, timer->key) || !timers_stop_outer(thread, timer->key))
        note_stray_stop(timer);
    uint64_t stopped = thread->last_stop[READING_TICKS];
    thread_release(thread);
    return stopped;
}

void profiler_leave(struct region *timer)
{
    leave(timer);
}

void timers_stop(struct thread *task, struct region *timer)
{
    if (timers_is_innermost(task, timer->key))
        tree_leave(task, timer->key);
    else if (!timers_stop_outer(task, timer->key))
        note_stray_stop(timer);
}

void timers_enter_for_any_stop(struct region *timer)
{
    struct thread *thread = enter(timer, 0) ? NULL : thread_hold(true);
    if (!thread)
        return;
    thread->top->skipped_starts += thread->top->skipped_starts < UINT8_MAX;
    thread_release(thread);
}

bool timers_take_skipped_start(void)
{
    struct thread *thread = thread_hold(false);
    if (!thread)
        return false;
    bool was_skipped = thread->top->skipped_starts;
    thread->top->skipped_starts -= was_skipped;
    thread_release(thread);
    return was_skipped;
}

/* An untimed call would give its parameter to its caller, so such a region stays timed. */
static void add_parameter(struct thread *thread, struct node *node, const char *name, int64_t value)
{
    if (!(node->region->traits & TRAIT_ALWAYS_TIMED))
        node->region->traits |= TRAIT_ALWAYS_TIMED;
    corescope_parameter(thread, node, name, value);
}

void timers_add_parameter(const char *name, int64_t value)
{
    struct thread *thread = name && switches_admit(0) ? thread_hold(true) : NULL;
    if (!thread)
        return;
    struct node *node = thread->top;
    while (node->parent &&
           (node->region->kind == LIVE_MARKER || timers_group(node->region) == GROUP_OPENMP))
        node = node->parent;
    if (node->parent && !(node->totals->flags & LIVE_ROOT))
        add_parameter(thread, node, name, value);
    thread_release(thread);
}

void profiler_message_leaves(uint64_t bytes)
{
    struct thread *thread = profiler_settings.splits_by_size ? thread_hold(true) : NULL;
    if (!thread)
        return;
    if (timers_group(thread->top->region) == GROUP_MESSAGE)
        add_parameter(thread, thread->top, "message size", (int64_t)bytes);
    thread_release(thread);
}

static void add_untimed_call(const struct timespec *since)
{
    static struct region *_Atomic event;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!event)
        event = profiler_event(PARALLEL_UNTIMED_MPI_TIME);
    struct thread *thread = thread_hold(false);
    if (!thread)
        return;
    double microseconds =
        (double)(now.tv_sec - since->tv_sec) * 1e6 + (double)(now.tv_nsec - since->tv_nsec) / 1e3;
    corescope_user_event(thread, event, microseconds, false);
    thread_release(thread);
}

uint64_t profiler_leave_mpi(struct region *timer, uint64_t started)
{
    uint64_t stopped = leave(timer);
    if (!LIKELY(started))
        add_untimed_call(&untimed_since);
    else if (LIKELY(stopped > started))
        profiler_mpi_ticks += stopped - started;
    return stopped;
}
