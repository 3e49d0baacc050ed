/* Hot code that was compiled without optimisation. */
#include "findings/rules/rules.h"

#include <string.h>

/* Optimised code is seldom more than ten times as fast. */
static const double MOST_GAIN = 0.9;

void rule_unoptimised(struct inquiry *inquiry)
{
    const struct spots *spots = &inquiry->survey->spots;
    const struct hot_loops *loops = &inquiry->findings->loops;
    const struct hot_loop *hottest = NULL;
    double in_loops = 0;
    /* TAU's files tell the level only of loops. */
    for (const struct hot_loop *it = loops->items; it < loops->items + loops->count; it++)
        if (strcmp(it->optimisation, "-O0") == 0) {
            in_loops += it->amount;
            hottest = !hottest || it->amount > hottest->amount ? it : hottest;
        }
    double share = fmax(spots->unoptimised, in_loops) / inquiry->total;
    struct finding *finding = rule_report(inquiry, FINDING_UNOPTIMISED, MOST_GAIN * share);
    if (!finding)
        return;
    finding->spot = hottest && !spots->unoptimised
                        ? rule_loop_spot(hottest)
                        : spots_heaviest(spots, SPOT_UNOPTIMISED, SPOTS_ANY_ROUTINE);
    SAY(finding->evidence,
        "%.0f%% of the time is in code that was compiled without optimisation (-O0).",
        100 * fmin(share, 1));
    SAY(finding->advice, "Compile with -O2, or -O3 -march=native, and keep -g. With CMake, set "
                         "CMAKE_BUILD_TYPE to RelWithDebInfo.");
    rule_say_sampling(inquiry, finding);
}
