/* Times a wrapped call that waits, and finds the runtime that it is for. */
#ifndef INTERCEPT_OPENMP_WAITS_H
#define INTERCEPT_OPENMP_WAITS_H

#include "intercept/openmp/activity.h"

struct wait {
    struct activity *activity; /* NULL if it is not timed */
    const struct runtime *runtime;
};

static inline struct wait begin_wait(const void *return_address, enum site_kind kind)
{
    struct activity *activity = activity_own();
    const struct site *site = activity_site_of_call(activity, return_address, kind);
    struct wait wait = {activity, activity_runtime(activity, site)};
    if (activity)
        activity_wait_begin(activity, site);
    return wait;
}

static inline void end_wait(struct wait wait)
{
    if (wait.activity)
        activity_wait_end(wait.activity);
}

#endif
