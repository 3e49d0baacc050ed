/* LLVM's and Intel's runtimes tell what their threads do, through OpenMP's tool interface. */
#ifndef INTERCEPT_OPENMP_OMPT_H
#define INTERCEPT_OPENMP_OMPT_H

#include "intercept/openmp/sites.h"

extern HIDDEN atomic_bool ompt_has_announcements;
extern HIDDEN __thread struct announced {
    const struct site *region, *task;
} ompt_announced __attribute__((tls_model("initial-exec")));

/*
 * The calling thread's next region or task is this one. OMPT itself gives only a return address,
 * which lies in the wrong function after a tail call.
 */
static inline void ompt_announce(const struct site *site)
{
    if (!LIKELY(ompt_has_announcements))
        ompt_has_announcements = true;
    *(site->kind == SITE_PARALLEL ? &ompt_announced.region : &ompt_announced.task) = site;
}

/* Whether such a runtime has accepted our callbacks. */
bool ompt_is_active(void);

/* Why regions that were announced have not been told of, or NULL. */
const char *ompt_obstacle(void);

#endif
