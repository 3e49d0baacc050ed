#include "intercept/openmp/activity.h"

#include "intercept/openmp/memory.h"
#include "intercept/openmp/rows.h"

#include <pthread.h>
#include <string.h>

enum frame_kind {
    FRAME_BASE,
    FRAME_FORK,
    FRAME_SHARE,
    FRAME_CLOSING, /* a worker's stays until its next share, since it does not see the join */
    FRAME_WAIT,
    FRAME_TASK,
    FRAME_SUSPENDED, /* a row of a task that is interrupted by another */
};

/* What a frame inherits from the one below it. */
struct context {
    const struct site *construct; /* the innermost region or task */
    const struct runtime *runtime;
    struct member *account;  /* gets the useful time: the thread's part in the outermost team */
    struct region *task_row; /* of the task that is running in the innermost team */
    bool is_working;
};

struct frame {
    enum frame_kind kind;
    struct region *row; /* NULL if none was opened */
    struct context context;
    union {
        struct {
            struct team *team;
            struct member *member; /* NULL if there was no room */
            bool is_opener;
        };
        struct task_run task;
        struct {
            uintptr_t cookie;
            uint32_t repeats;
        };
    };
};

/* It outlives its thread, and then serves another. */
struct activity {
    struct frame *top, *frames, *end;
    size_t unrecorded; /* beginnings that found no room for a frame */
    uint64_t working_since;
    struct team *open_team; /* the innermost that it has opened, or `no_team` */
    bool is_worker;
    atomic_bool is_taken;
    struct activity *next;
    struct team no_team;
};

enum { FIRST_FRAME_COUNT = 48 };

__thread struct activity *activity_of_thread __attribute__((tls_model("initial-exec")));
static struct activity *_Atomic activities;
static pthread_key_t exit_key;
static bool has_exit_key;

/* ---- A thread's beginning and end ---- */

static void give_back(void *activity)
{
    activity_of_thread = NULL;
    ((struct activity *)activity)->is_taken = false;
}

/* The rows that a worker has lent out are in the parent's record. */
static void forget_parent(void)
{
    if (!activity_of_thread)
        return;
    for (struct team *team = &activity_of_thread->no_team; team; team = team->inner)
        team->forked_at = UINT64_MAX;
}

static void install_hooks(void)
{
    has_exit_key = pthread_key_create(&exit_key, give_back) == 0;
    corescope_on_fork(forget_parent);
}

static struct activity *take_activity(void)
{
    for (struct activity *old = activities; old; old = old->next)
        if (!old->is_taken && !atomic_exchange(&old->is_taken, true))
            return old;
    struct frame *frames = memory_map(FIRST_FRAME_COUNT * sizeof *frames);
    struct activity *activity = frames ? memory_map(sizeof *activity) : NULL;
    if (!activity)
        return NULL;
    activity->frames = frames;
    activity->end = frames + FIRST_FRAME_COUNT;
    activity->is_taken = true;
    activity->next = activities;
    while (!atomic_compare_exchange_weak(&activities, &activity->next, activity))
        continue;
    return activity;
}

struct activity *activity_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!profiler_is_measuring())
        return NULL;
    int saved = profiler_shield();
    pthread_once(&once, install_hooks);
    struct activity *activity = take_activity();
    if (activity) {
        activity->top = activity->frames;
        activity->unrecorded = 0;
        activity->open_team = &activity->no_team;
        activity->is_worker = false;
        if (has_exit_key)
            pthread_setspecific(exit_key, activity);
    }
    profiler_unshield(saved);
    return activity_of_thread = activity;
}

/* ---- The stack of frames ---- */

static bool grow(struct activity *activity)
{
    size_t count = (size_t)(activity->end - activity->frames);
    struct frame *frames = memory_map(2 * count * sizeof *frames);
    if (!frames)
        return false;
    memcpy(frames, activity->frames, count * sizeof *frames);
    munmap(activity->frames, count * sizeof *frames);
    activity->top = frames + (activity->top - activity->frames);
    activity->frames = frames;
    activity->end = frames + 2 * count;
    return true;
}

/* Whether so many frames can be pushed. If not, the beginning and its end are left out. */
ALWAYS_INLINE bool reserve(struct activity *activity, size_t count)
{
    while (!LIKELY(!activity->unrecorded && (size_t)(activity->end - activity->top) > count)) {
        if (activity->unrecorded || !grow(activity)) {
            activity->unrecorded++;
            return false;
        }
    }
    return true;
}

ALWAYS_INLINE struct frame *push(struct activity *activity, enum frame_kind kind)
{
    struct frame *frame = ++activity->top;
    frame->kind = kind;
    frame->row = NULL;
    frame->context = frame[-1].context;
    return frame;
}

ALWAYS_INLINE bool may_end(struct activity *activity, enum frame_kind kind)
{
    if (LIKELY(!activity->unrecorded))
        return activity->top->kind == kind;
    activity->unrecorded--;
    return false;
}

ALWAYS_INLINE void set_working(struct activity *activity, struct context *context, bool is_working,
                               uint64_t *now)
{
    if (context->account && is_working && !context->is_working)
        activity->working_since = rows_time(now);
    else if (context->account && !is_working && context->is_working)
        context->account->useful += rows_time(now) - activity->working_since;
    context->is_working = is_working;
}

/* Ends the innermost frame's row, and goes back to what the thread did before. */
ALWAYS_INLINE void pop(struct activity *activity, struct thread *thread, bool counts, uint64_t *now)
{
    struct frame *frame = activity->top--;
    rows_leave(thread, frame->row, counts, now);
    set_working(activity, &frame->context, activity->top->context.is_working, now);
}

ALWAYS_INLINE void release(struct thread *thread)
{
    if (thread)
        thread_release(thread);
}

/* ---- Sites ---- */

struct site *activity_add_site(const void *address, enum site_kind kind)
{
    const struct activity *activity = activity_own();
    return site_add(address, kind, activity ? activity->top->context.construct : NULL);
}

const struct site *activity_site_of_call(const struct activity *activity,
                                         const void *return_address, enum site_kind kind)
{
    const struct site *construct = activity ? activity->top->context.construct : NULL;
    const struct site *site = site_at((const char *)return_address - 1, kind, construct);
    return site->is_anonymous && construct ? site_at(construct->address, kind, construct) : site;
}

const struct runtime *activity_present_runtime(const struct activity *activity)
{
    const struct runtime *runtime = activity ? activity->top->context.runtime : NULL;
    return runtime ? runtime : runtime_guess();
}

/* ---- Parallel regions ---- */

struct team *activity_fork(struct activity *activity, const struct site *site,
                           const struct runtime *runtime, size_t most_threads)
{
    struct team *outer = activity->open_team;
    if (!LIKELY(outer->inner) && (outer->inner = memory_map(sizeof *outer)))
        outer->inner->outer = outer;
    struct team *team = outer->inner;
    if (!team || !team_prepare(team, most_threads))
        return NULL;
    /* The second frame is for the opener's share. */
    if (!reserve(activity, 2)) {
        activity->unrecorded--;
        return NULL;
    }
    struct thread *thread = thread_hold(true);
    uint64_t now = 0;
    struct frame *frame = push(activity, FRAME_FORK);
    frame->team = activity->open_team = team;
    bool is_outermost = !activity->is_worker &&
                        (outer == &activity->no_team || (outer->is_outermost && outer->size == 1));
    if (team->site != site || team->runtime != runtime || team->is_outermost != is_outermost) {
        team->site = site;
        team->runtime = runtime;
        team->is_outermost = is_outermost;
    }
    team->mpi_before = profiler_mpi_ticks;
    frame->row = rows_enter(thread, site->row, &now);
    set_working(activity, &frame->context, false, &now);
    team->forked_at = rows_time(&now);
    release(thread);
    return team;
}

void activity_join(struct activity *activity)
{
    struct thread *thread = thread_hold(false);
    uint64_t now = 0;
    if (activity->top->kind == FRAME_CLOSING && activity->top->is_opener)
        pop(activity, thread, true, &now);
    if (activity->top->kind == FRAME_FORK) {
        const struct team *team = activity->top->team;
        pop(activity, thread, true, &now);
        team_settle(team, thread, rows_time(&now));
        activity->open_team = team->outer;
    }
    release(thread);
}

/* A worker's first share also opens the row of its life. */
static void start_working_for(struct activity *activity, struct thread *thread)
{
    activity->top = activity->frames;
    activity->unrecorded = 0;
    if (LIKELY(activity->is_worker))
        return;
    activity->is_worker = true;
    struct region *row = thread ? site_worker_row() : NULL;
    if (row)
        rows_open(thread, row, &(uint64_t){0});
}

void activity_share_begin(struct activity *activity, struct team *team, size_t number, size_t size)
{
    if (number == 0 && activity->open_team != team)
        return;
    struct thread *thread = thread_hold(true);
    uint64_t now = 0;
    if (number == 0)
        team_start(team, thread, size);
    else
        start_working_for(activity, thread);
    struct frame *frame = ++activity->top;
    frame->kind = FRAME_SHARE;
    frame->team = team;
    frame->is_opener = number == 0;
    frame->member = number < team->capacity ? &team->members[number] : NULL;
    if (frame->member)
        *frame->member = (struct member){0};
    frame->context = (struct context){
        team->site, team->runtime, team->is_outermost ? frame->member : frame[-1].context.account};
    frame->row = rows_enter(thread, team->site->share_row, &now);
    set_working(activity, &frame->context, true, &now);
    release(thread);
}

void activity_share_end(struct activity *activity)
{
    struct frame *frame = activity->top;
    if (frame->kind != FRAME_SHARE)
        return;
    struct thread *thread = thread_hold(false);
    bool is_alone = frame->is_opener && frame->team->size == 1;
    struct region *closing = is_alone ? NULL : frame->context.construct->closing_row;
    uint64_t now = 0;
    rows_leave(thread, frame->row, true, &now);
    set_working(activity, &frame->context, false, &now);
    if (frame->member)
        frame->member->idle_since = rows_time(&now);
    frame->kind = FRAME_CLOSING;
    frame->row = frame->is_opener ? rows_enter(thread, closing, &now) : NULL;
    if (!frame->is_opener && frame->member && thread && closing && quick_admits(thread, closing))
        frame->member->closing_row = corescope_lend_child(thread, closing);
    release(thread);
}

const struct team *activity_sharing_team(const struct activity *activity)
{
    return activity->top->kind == FRAME_SHARE ? activity->top->team : NULL;
}

/* ---- Waits ---- */

ALWAYS_INLINE void begin_wait_at(struct activity *activity, const struct site *site, uint64_t past)
{
    if (!reserve(activity, 1))
        return;
    struct thread *thread = thread_hold(true);
    uint64_t now = 0;
    struct frame *frame = push(activity, FRAME_WAIT);
    if (frame[-1].kind != FRAME_WAIT && frame[-1].kind != FRAME_CLOSING)
        frame->row = rows_enter(thread, site->row, &now);
    if (past && frame->row && thread->top->region == frame->row)
        live_start(thread->top->totals)[READING_TICKS] = now = past;
    set_working(activity, &frame->context, false, &now);
    release(thread);
}

void activity_wait_begin(struct activity *activity, const struct site *site)
{
    begin_wait_at(activity, site, 0);
}

void activity_wait_since(struct activity *activity, const struct site *site, uint64_t ticks)
{
    begin_wait_at(activity, site, ticks);
    activity_wait_end(activity);
}

/*
 * OMPT tells of the closing barrier's end a little before the join, and to a worker just before its
 * next share. What other threads have written for those can be on its way meanwhile.
 */
static void prefetch_after_closing(const struct frame *frame)
{
    const struct team *team = frame->team;
    if (!frame->is_opener) {
        __builtin_prefetch(team);
        return;
    }
    for (size_t i = 1; i < team->size && i < team->capacity; i++)
        __builtin_prefetch(&team->members[i]);
}

void activity_wait_end(struct activity *activity)
{
    if (!may_end(activity, FRAME_WAIT)) {
        if (activity->top->kind == FRAME_CLOSING)
            prefetch_after_closing(activity->top);
        return;
    }
    struct thread *thread = thread_hold(false);
    pop(activity, thread, true, &(uint64_t){0});
    release(thread);
}

/* ---- Tasks ---- */

/* How many rows are open from the running task's inwards. */
static size_t count_task_rows(const struct activity *activity, const struct thread *thread)
{
    const struct region *task_row = activity->top->context.task_row;
    size_t count = 1;
    for (const struct node *node = thread && task_row ? thread->top : NULL; node;
         node = node->parent, count++)
        if (node->region == task_row)
            return count;
    return 0;
}

/*
 * A task that interrupts another takes its place in the tree. If it went below it instead, a
 * recursion would make nearly as many paths as tasks.
 */
static void suspend_rows(struct activity *activity, struct thread *thread, size_t count,
                         uint64_t *now)
{
    for (; count; count--) {
        struct frame *frame = push(activity, FRAME_SUSPENDED);
        frame->row = thread->top->region;
        frame->cookie = thread->top->cookie;
        frame->repeats = thread->top->repeats;
        thread->top->repeats = 0;
        rows_leave(thread, frame->row, false, now);
    }
}

static void resume_rows(struct activity *activity, struct thread *thread, uint64_t *now)
{
    for (; activity->top->kind == FRAME_SUSPENDED; activity->top--) {
        struct node *node = thread ? rows_open(thread, activity->top->row, now) : NULL;
        if (node) {
            node->cookie = activity->top->cookie;
            node->repeats += activity->top->repeats;
        }
    }
}

static struct member *closing_member(const struct activity *activity)
{
    return activity->top->kind == FRAME_CLOSING ? activity->top->member : NULL;
}

void activity_task_begin(struct activity *activity, struct task_run run)
{
    struct thread *thread = thread_hold(true);
    struct member *closing = closing_member(activity);
    size_t interrupted_rows = count_task_rows(activity, thread);
    uint64_t now = 0;
    if (reserve(activity, interrupted_rows + 1)) {
        if (closing)
            closing->waited += rows_time(&now) - closing->idle_since;
        suspend_rows(activity, thread, interrupted_rows, &now);
        struct frame *frame = push(activity, FRAME_TASK);
        frame->task = run;
        frame->context.construct = run.site;
        frame->context.task_row = frame->row = rows_enter(thread, run.site->row, &now);
        set_working(activity, &frame->context, true, &now);
    }
    release(thread);
}

void activity_task_end(struct activity *activity)
{
    if (!may_end(activity, FRAME_TASK))
        return;
    struct thread *thread = thread_hold(false);
    uint64_t now = 0;
    pop(activity, thread, !activity->top->task.is_continued, &now);
    resume_rows(activity, thread, &now);
    struct member *closing = closing_member(activity);
    if (closing)
        closing->idle_since = rows_time(&now);
    release(thread);
}

const struct task_run *activity_task(const struct activity *activity)
{
    return activity->top->kind == FRAME_TASK ? &activity->top->task : NULL;
}
