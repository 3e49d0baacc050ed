#include "result/reading/values.h"

#include "base/clock.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *const REASONS[] = {
    [COUNT_NEVER_RAN] =
        "the counter never got its turn on the PMU; measure fewer events, or for longer",
    [COUNT_GAVE_WAY] = "side figures, such as the clock and CPI, give way when other events need "
                       "all free counters; if the NMI watchdog holds one, an administrator can "
                       "free it with: sudo sysctl -w kernel.nmi_watchdog=0",
    [COUNT_LEFT_OUT] = "socket-wide counters are read only for the functions that the include list "
                       "of TAU_SELECT_FILE names, and for parallel regions",
    [COUNT_TIME_ONLY] = "an OpenMP worker is not told when a closing barrier ends, so that has "
                        "only a time",
    [COUNT_TOO_BRIEF] = "energy is counted about once a millisecond, so a run or region must last "
                        "10 ms on average",
    [COUNT_STANDS_STILL] =
        "the energy counter stands still: this processor or hypervisor does not feed it",
    [COUNT_OTHER_KIND] = "a thread moved to a kind of core on which the event was not counted, or "
                         "another program took the counters; keep each thread on one kind",
    [COUNT_TOO_COARSE] =
        "the processor's top-down shares were too coarse; a region's pass must last 1 us and have "
        "under 50 context switches, and a whole program must leave the tool a second CPU",
};

static uint32_t failure_reason(int error, struct result *result)
{
    char reason[200];
    if (error == EBADF)
        return result_reason(result, "the program closed the descriptors of its counters");
    if (error == ENODATA)
        return result_reason(result, "another program took the counters");
    snprintf(reason, sizeof reason, "the counters could not be opened or read: %s%s",
             strerror(error), error == EMFILE ? "; raise the hard limit, ulimit -Hn" : "");
    return result_reason(result, reason);
}

struct value value_of_count(struct count count, const char *without_source, struct result *result)
{
    struct value value;
    if (count.verdict == COUNT_MEASURED) {
        value = value_measured(count.number);
        value.coverage = count.coverage;
        if (count.flags & SOURCE_SHARED && !(count.flags & SOURCE_GAUGE))
            value.span = (float)((double)count.nanoseconds / NANOSECONDS_PER_SECOND);
    } else if (count.verdict == COUNT_ELSEWHERE) {
        value = value_elsewhere(count.unit);
    } else if (count.verdict == COUNT_FAILED) {
        value = value_absent(failure_reason(count.error, result));
    } else {
        const char *reason =
            count.verdict == COUNT_NO_SOURCE ? without_source : REASONS[count.verdict];
        value = value_absent(result_reason(result, reason));
    }
    value.unit = count.unit;
    return value;
}
