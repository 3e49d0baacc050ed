/* Threads that wait in barriers, because another has more to do. */
#include "findings/rules/rules.h"

static long find_excess(const struct spots *spots, double seconds)
{
    double most = seconds / 4;
    long found = SPOTS_ANY_ROUTINE;
    for (size_t i = 0; i < spots->routine_count; i++)
        if (spots->routines[i].thread_excess > most) {
            most = spots->routines[i].thread_excess;
            found = (long)i;
        }
    return found;
}

void rule_thread_imbalance(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    struct call_sums barriers = rule_sum_calls(inquiry, ACTIVITY_BARRIER, BRIEF_BARRIER, INFINITY);
    if (survey->team_size < 2 || !barriers.longest)
        return;
    /* The work tells an imbalance that lasts, and the waits also one that moves between threads. */
    double lasting = fmin(survey->uneven_work, barriers.seconds + survey->uses[USE_CPU_WAIT]);
    double waited = barriers.seconds - rule_waits_for_displaced(inquiry) - survey->mpi_in_regions;
    double seconds = fmax(lasting, waited) - inquiry->barrier_waits;
    struct finding *finding =
        rule_report(inquiry, FINDING_THREAD_IMBALANCE, seconds / inquiry->total);
    if (!finding)
        return;
    long routine = find_excess(&survey->spots, seconds);
    finding->spot = routine == SPOTS_ANY_ROUTINE
                        ? barriers.longest->spot
                        : spots_heaviest(&survey->spots, SPOT_WORK, routine);
    SAY(finding->evidence,
        "Threads spent %.0f%% of their time in barriers, waiting for one that had "
        "more work%s.",
        100 * seconds / inquiry->total,
        routine == SPOTS_ANY_ROUTINE ? " before this one. Which thread that is changes"
                                     : " in this routine");
    SAY(finding->advice,
        "Use schedule(dynamic) or schedule(guided) on the loop, or divide the work "
        "by its cost.");
    rule_say_profiling(inquiry, finding, "-ebs", "pprof");
}
