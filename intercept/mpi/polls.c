/*
 * A loop that only polls spends half of its time in our wrappers, outside their timers. It ends no
 * later for that, so this time is waiting, and must not pass for the program's work.
 */
#include "intercept/mpi/waits.h"
#include "result/parallel.h"
#include "runtime/profiler/quick.h"

/* A longer gap holds work. Less than a portion is not worth an event. */
static const double LONGEST_GAP_SECONDS = 0.3e-6, PORTION_SECONDS = 100e-6;

static __thread struct {
    const struct site *site; /* of the last poll */
    uint64_t ticks;          /* of the gaps that no event has yet */
} own __attribute__((tls_model("initial-exec")));

void polls(const struct call *call)
{
    static struct region *_Atomic event;
    const struct activity *activity = &own_activity;
    bool follows_poll = activity->left && activity->site == own.site;
    uint64_t gap = call->entered - activity->left;
    own.site = call->where;
    if (!follows_poll || !call->is_timed || (double)gap > LONGEST_GAP_SECONDS * ticks_per_second)
        return;
    own.ticks += gap;
    if ((double)own.ticks < PORTION_SECONDS * ticks_per_second)
        return;
    if (!event)
        event = profiler_event(PARALLEL_POLLING_TIME);
    profiler_trigger(event, 1e6 * (double)own.ticks / ticks_per_second, false);
    profiler_mpi_ticks += own.ticks;
    own.ticks = 0;
}
