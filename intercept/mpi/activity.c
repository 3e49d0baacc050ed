#include "intercept/mpi/activity.h"

#include "intercept/mpi/board.h"
#include "intercept/mpi/tally.h"
#include "runtime/core/tree.h"
#include "runtime/profiler/sparse.h"

/* A look at a slot of the thread's tree takes some nanoseconds: under 1% of this. */
static const double SPELL_SECONDS_PER_SLOT = 1e-6;

/* For each node of any thread. */
struct progress {
    uint64_t ticks; /* at the last look */
    int64_t gain;   /* since the one before, without MPI calls */
};

static struct sparse progresses;
static double ticks_per_slot;

static struct progress *progress_of(const struct node *node)
{
    return node && node->totals
               ? sparse_at(&progresses, (size_t)node->number, sizeof(struct progress))
               : NULL;
}

static bool is_mpi(const struct node *node)
{
    return node->region->kind == LIVE_TIMER &&
           (uintptr_t)__atomic_load_n(&node->region->data, __ATOMIC_RELAXED) == GROUP_MESSAGE;
}

static void measure_gains(const struct thread *thread, uint64_t now)
{
    struct progress *progress, *outer;
    for (size_t i = 0; i <= thread->slot_mask; i++) {
        const struct node *node = thread->slots[i];
        if (!(progress = progress_of(node)))
            continue;
        uint64_t start = live_start(node->totals)[READING_TICKS];
        uint64_t ticks = node->totals->words[READING_TICKS] + (start ? now - start : 0);
        *progress = (struct progress){ticks, (int64_t)(ticks - progress->ticks)};
    }
    for (size_t i = 0; i <= thread->slot_mask; i++) {
        const struct node *node = thread->slots[i];
        if (!(progress = progress_of(node)) || !is_mpi(node) || is_mpi(node->parent))
            continue;
        for (int64_t gain = progress->gain; gain && (outer = progress_of(node));
             node = node->parent)
            outer->gain -= gain;
    }
}

/* The innermost timer that has had more than half of the `ticks` since the last look, or NULL. */
static struct region *look(struct activity *activity, uint64_t now, uint64_t ticks)
{
    const struct node *busiest = NULL;
    struct thread *thread = thread_hold(false);
    if (!thread)
        return NULL;
    measure_gains(thread, now);
    for (size_t i = 0; i <= thread->slot_mask; i++) {
        const struct node *node = thread->slots[i];
        const struct progress *progress = progress_of(node);
        if (progress && progress->gain > (int64_t)(ticks / 2) && !is_mpi(node) &&
            !(node->totals->flags & LIVE_ROOT) && (!busiest || node->depth > busiest->depth))
            busiest = node;
    }
    activity->shortest = (uint64_t)((double)(thread->slot_mask + 1) * ticks_per_slot);
    thread_release(thread);
    return busiest ? busiest->region : NULL;
}

void activity_start(struct activity *activity, uint64_t now, double ticks_per_second)
{
    ticks_per_slot = SPELL_SECONDS_PER_SLOT * ticks_per_second;
    *activity = (struct activity){now, .shortest = UINT64_MAX, .leading = LIVE_NONE};
    look(activity, now, 0);
}

static void post(struct activity *activity, int32_t number, uint64_t end, uint64_t ticks)
{
    board_begin_notice(end, NOTICE_SPELL, ticks, number, corescope_thread->number);
    board_post();
    if (ticks < activity->leading_ticks && end <= activity->leading_until)
        return;
    activity->leading = number;
    activity->leading_ticks = ticks;
    activity->leading_until = end + ticks;
}

void activity_end_work(struct activity *activity, uint64_t now)
{
    struct region *timer = look(activity, now, activity->outside);
    post(activity, tally_activity(timer, activity->site, false), now, activity->outside);
    activity->outside = 0;
}

void activity_end_call(struct activity *activity, struct site *site, uint64_t from, uint64_t to)
{
    post(activity, site ? tally_activity(NULL, site, true) : LIVE_NONE, to, to - from);
}
