/* A thread's flat profile, by the names of its timers. */
#ifndef PROFILE_API_LOOKUP_H
#define PROFILE_API_LOOKUP_H

#include "profile/output/profile.h"
#include "result/flat.h"
#include "runtime/profiler/tasks.h"

struct lookup {
    int thread;
    struct totals totals;
    struct keyset names; /* as in the profile's files */
    size_t *rows, count; /* for each name, its place in `totals` */
};

/* `thread` is a number, or TASKS_CALLER. Clear it after a failure too. */
int lookup_open(struct lookup *lookup, const struct profile *profile, int thread,
                struct error *err);

/* NULL for a timer that has not run in this thread. */
const struct total *lookup_find(const struct lookup *lookup, const char *name);

void lookup_clear(struct lookup *lookup);

#endif
