/* Work outside parallel regions, while the workers idle. */
#include "findings/rules/rules.h"

void rule_serial(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    double seconds = survey->serial - inquiry->serial_time;
    struct finding *finding = rule_report(inquiry, FINDING_SERIAL, seconds / inquiry->total);
    if (!finding)
        return;
    double alone = survey->serial / (survey->threads - survey->ranks);
    /* Time asleep has no samples, and so no place. */
    if (2 * spots_total(&survey->spots, SPOT_SERIAL) > seconds)
        finding->spot = spots_heaviest(&survey->spots, SPOT_SERIAL, SPOTS_ANY_ROUTINE);
    SAY(finding->evidence,
        "For %s of %s, one thread was outside parallel regions while the other%s idled.%s",
        SECONDS(alone), SECONDS(survey->elapsed), survey->team_size > 2 ? "s" : "",
        finding->spot.routine ? " This routine has the largest part of that." : "");
    SAY(finding->advice, "Make that code parallel too. If it is start-up that a real run would not "
                         "notice, leave it out with --skip.");
    rule_say_profiling(inquiry, finding, "-ebs", "pprof");
}
