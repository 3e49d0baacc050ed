/* Threads that queue for a lock or a critical section. */
#include "findings/rules/rules.h"

/* Taking a free lock, and timing that, can cost this much. */
static const double FREE_LOCK_SECONDS = 60e-9;

static void look_at_locks(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    struct call_sums locks = rule_sum_calls(inquiry, ACTIVITY_LOCK, FREE_LOCK_SECONDS, INFINITY);
    double waited =
        locks.seconds - locks.calls * FREE_LOCK_SECONDS - rule_waits_for_displaced(inquiry);
    if (survey->team_size < 2 || !locks.longest ||
        waited < RULE_THRESHOLD / 2 * inquiry->total * (1 - inquiry->sharing))
        return;
    /* A thread that gets the lock more often ends early, and waits in the next barrier. */
    double barriers = rule_sum_calls(inquiry, ACTIVITY_BARRIER, BRIEF_BARRIER, INFINITY).seconds;
    double later = fmin(fmax(barriers - rule_waits_for_displaced(inquiry), 0), waited);
    struct finding *finding =
        rule_report(inquiry, FINDING_LOCK_CONTENTION, (waited + later) / inquiry->total);
    if (!finding)
        return;
    inquiry->barrier_waits += later;
    finding->spot = locks.longest->spot;
    SAY(finding->evidence,
        "Threads spent %.0f%% of their time waiting to enter a critical section "
        "or to get a lock, in %s attempts.",
        100 * locks.seconds / inquiry->total, COUNT(locks.calls));
    SAY(finding->advice, "Let each thread collect its own result and combine them once, as a "
                         "reduction does. Or move work out of the critical section.");
    rule_say_profiling(inquiry, finding, "", "pprof");
}

/* In a loop that does little else, all the time is that of the atomic update. */
static bool only_updates(const struct hot_loop *loop)
{
    enum { MOST_OPERATIONS = 6 };
    const double *numbers = loop->numbers;
    return numbers[LOOP_ATOMICS] > 0 && !numbers[LOOP_CALLS] && !numbers[LOOP_DIVIDES] &&
           !numbers[LOOP_SQUARE_ROOTS] &&
           numbers[LOOP_FLOPS] + numbers[LOOP_ARRAY_ACCESSES] <= MOST_OPERATIONS;
}

static void look_at_atomics(struct inquiry *inquiry)
{
    const struct hot_loops *loops = &inquiry->findings->loops;
    const struct hot_loop *hottest = NULL;
    double share = 0;
    for (const struct hot_loop *it = loops->items; it < loops->items + loops->count; it++)
        if (only_updates(it) && *it->file &&
            !spots_is_callee(&inquiry->survey->spots, it->routine)) {
            share += rule_loop_share(inquiry, it);
            hottest = !hottest || it->amount > hottest->amount ? it : hottest;
        }
    struct finding *finding = hottest ? rule_report(inquiry, FINDING_LOCK_CONTENTION, share) : NULL;
    if (!finding)
        return;
    finding->spot = rule_loop_spot(hottest);
    SAY(finding->evidence,
        "Threads spent %.0f%% of their time in atomic updates, for which they take "
        "turns if they update the same place.",
        100 * fmin(share, 1));
    SAY(finding->advice,
        "Let each thread collect its own result and combine them once, as a reduction does.");
    rule_say_sampling(inquiry, finding);
}

void rule_lock_contention(struct inquiry *inquiry)
{
    look_at_locks(inquiry);
    if (inquiry->survey->threads > inquiry->survey->ranks &&
        !rule_has_found(inquiry, FINDING_LOCK_CONTENTION))
        look_at_atomics(inquiry);
}
