/* Parallel regions and loops that are too short for what starting and ending them costs. */
#include "findings/rules/rules.h"

void rule_small_regions(struct inquiry *inquiry)
{
    struct call_sums forks = rule_sum_calls(inquiry, ACTIVITY_FORK, 0, BRIEF_BARRIER);
    struct call_sums barriers = rule_sum_calls(inquiry, ACTIVITY_BARRIER, 0, BRIEF_BARRIER);
    const struct survey *survey = inquiry->survey;
    /* Between such regions, workers idle while the runtime and its timers return. */
    double between = survey->serial < forks.calls * BRIEF_BARRIER / 10 * (survey->team_size - 1)
                         ? survey->serial
                         : 0;
    double seconds = forks.held_up + barriers.seconds + between;
    const struct surveyed_calls *longest =
        forks.held_up > barriers.seconds ? forks.longest : barriers.longest;
    struct finding *finding =
        longest ? rule_report(inquiry, FINDING_SMALL_REGIONS, seconds / inquiry->total) : NULL;
    if (!finding)
        return;
    inquiry->serial_time += between;
    double meetings = fmax(forks.calls, barriers.calls / survey->team_size);
    finding->spot = longest->spot;
    SAY(finding->evidence,
        "The threads were started or met at a barrier %s times, with %s of work "
        "for each thread in between. That overhead is %.0f%% of their time.",
        COUNT(meetings), SECONDS(survey->parallel / survey->team_size / meetings),
        100 * seconds / inquiry->total);
    SAY(finding->advice, "Make an outer loop parallel instead, join neighbouring regions, or keep "
                         "short loops serial with an if clause.");
    rule_say_profiling(inquiry, finding, "", "pprof");
}
