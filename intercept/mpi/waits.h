/* What waits.c does at the start and the end of each call. The usual cases are inline. */
#ifndef INTERCEPT_MPI_WAITS_H
#define INTERCEPT_MPI_WAITS_H

#include "intercept/mpi/actions.h"
#include "intercept/mpi/activity.h"
#include "runtime/core/hints.h"

extern __thread struct activity own_activity __attribute__((tls_model("initial-exec")));

extern HIDDEN double ticks_per_second; /* known before any `own_activity` has started */

void waits_end_work(const struct call *call);
void waits_conclude(const struct call *call, uint64_t now);

/* These take the ticks at which the call's timer has started and stopped; 0 if it has not. */
ALWAYS_INLINE void waits_enter(struct call *call, uint64_t started)
{
    struct activity *activity = &own_activity;
    call->is_timed = started;
    call->entered = LIKELY(started) ? started : corescope_ticks();
    if (!activity->left)
        return;
    activity->outside += call->entered - activity->left;
    if (!LIKELY(activity->outside < activity->shortest))
        waits_end_work(call);
}

ALWAYS_INLINE void waits_leave(struct call *call, uint64_t stopped)
{
    struct activity *activity = &own_activity;
    uint64_t now = LIKELY(call->is_timed && stopped) ? stopped : corescope_ticks();
    /* Most calls that depend on nobody are also too brief to tell of. */
    if (call->awaited.type || call->watched || now - call->entered >= activity->shortest)
        waits_conclude(call, now);
    if (activity->left) {
        activity->left = now;
        activity->site = call->where;
    }
}

#endif
