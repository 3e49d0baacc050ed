/* Threads that queue for a lock or a critical section. */
#include "findings/rules/rules.h"

/* Taking a free lock, and timing that, can cost this much. */
static const double FREE_LOCK_SECONDS = 60e-9;

void rule_lock_contention(struct inquiry *inquiry)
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
