/* Branches that the CPU cannot predict. */
#include "findings/rules/rules.h"

/* What a core loses when it has guessed wrong. */
static const double PENALTY_CYCLES = 18;

double rule_misprediction_share(const struct counted *counted)
{
    return counted_figure(counted, COUNTED_BRANCH_MISSES) * PENALTY_CYCLES /
           counted_figure(counted, COUNTED_CYCLES);
}

void rule_branch_misses(struct inquiry *inquiry)
{
    const struct counted *counted = &inquiry->findings->counted;
    double misses = counted_figure(counted, COUNTED_BRANCH_MISSES);
    double share = rule_misprediction_share(counted);
    double slots = counted_figure(counted, COUNTED_SPECULATION);
    /* Ordinary code loses a tenth so, and nothing can be done about it. */
    if (!(share >= 2 * RULE_THRESHOLD) || slots < RULE_THRESHOLD)
        return;
    struct finding *finding =
        rule_report(inquiry, FINDING_BRANCH_MISSES,
                    fmin(share, 1) * inquiry->survey->uses[USE_COMPUTE] / inquiry->total);
    if (!finding)
        return;
    finding->spot = rule_dominant_loop(inquiry);
    SAY(finding->evidence,
        "The CPU guessed a branch wrong %s times, once in %.0f instructions, and "
        "threw work away each time.",
        COUNT(misses), counted_figure(counted, COUNTED_INSTRUCTIONS) / misses);
    SAY(finding->advice,
        "Replace conditions that depend on the data by arithmetic, min and max, or "
        "sort the data so that like cases follow one another.");
    rule_say_counting(inquiry, finding, "BRANCH");
}
