/* Many reads or writes that each move very little. */
#include "findings/rules/rules.h"

#include <string.h>

static const double SMALL_BYTES = 1024, MANY_CALLS = 1000;

/* A slower call waits for a device or another program, and its size is not the cause. */
static const double SLOWEST_SECONDS = 1e-3;

/* A call of this length that takes little of the kernel's time has waited for a device. */
static const double WAITING_SECONDS = 20e-6;

void rule_small_io(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    struct call_sums io = rule_sum_calls(inquiry, ACTIVITY_IO, 0, SLOWEST_SECONDS);
    double bytes = survey->bytes_moved / survey->transfers;
    if (io.calls < MANY_CALLS || !(bytes <= SMALL_BYTES))
        return;
    /* Calls that seldom reach the kernel only fill a buffer, which is already the cure. */
    const struct usage *usage = &inquiry->findings->usage;
    if (usage->ranks && usage->kernel_seconds < io.seconds / 4 &&
        io.seconds < WAITING_SECONDS * io.calls)
        return;
    struct finding *finding = rule_report(inquiry, FINDING_SMALL_IO, io.held_up / inquiry->total);
    if (!finding)
        return;
    inquiry->serial_time += io.held_up - io.seconds;
    finding->spot = spots_heaviest(&survey->spots, SPOT_IO, SPOTS_ANY_ROUTINE);
    SAY(finding->evidence,
        "%s calls on files took %s, most of it in %.*s(). A read or write moved "
        "%s on average.",
        COUNT(io.calls), SECONDS(io.seconds), (int)strcspn(io.longest->name, "( "),
        io.longest->name, BYTES(bytes));
    SAY(finding->advice,
        "Collect the data, and read or write it in blocks of 64 kB or more. Do not "
        "flush, or open and close the file, for each record.");
    rule_say_profiling(inquiry, finding, "-io", "pprof");
}
