/* Where in the program an MPI function is called. */
#ifndef INTERCEPT_MPI_SITES_H
#define INTERCEPT_MPI_SITES_H

#include "intercept/mpi/entrance.h"
#include "result/waits/format.h"
#include "runtime/profiler/profiler.h"

enum { SITE_SIZE_CLASSES = 8 };

/* It lives for ever. */
struct site {
    struct region *region; /* names it */
    struct region *timer;  /* that region with TAU_CALLSITE, and else the function's own */

    /* The tally's (tally.h). */
    struct live_site *totals;
    int32_t number;
    struct live_specimens *specimens;
    uint64_t highest_lot;
    struct {
        uint32_t size_class;
        uint64_t ticks;
    } quickest[SITE_SIZE_CLASSES];
};

/*
 * The site of the nearest caller that is not one of MPI's language bindings. `timer` is the called
 * function's. NULL if it cannot be found, or there are too many. It is thread-safe.
 */
struct site *site_of(struct region *timer, struct caller caller);

#endif
