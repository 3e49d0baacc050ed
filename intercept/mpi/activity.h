/*
 * What a thread is doing, for the ranks that it keeps waiting. Its time is cut into spells at
 * its MPI calls. Each that is long enough is posted on the board.
 */
#ifndef INTERCEPT_MPI_ACTIVITY_H
#define INTERCEPT_MPI_ACTIVITY_H

#include "intercept/mpi/sites.h"

/* One thread's. */
struct activity {
    uint64_t left;     /* when its last call ended; 0 before activity_start() */
    struct site *site; /* of that call */
    uint64_t outside;  /* the ticks between calls since the last spell */
    uint64_t shortest; /* of a spell; 0 before that too */
    /* For other hosts: the longest spell of late. It counts for as long again as it lasted. */
    int32_t leading;
    uint64_t leading_ticks, leading_until;
};

/* These need the board to themselves. */
void activity_start(struct activity *activity, uint64_t now, double ticks_per_second);
void activity_end_work(struct activity *activity, uint64_t now);
void activity_end_call(struct activity *activity, struct site *site, uint64_t from, uint64_t to);

static inline int32_t activity_leading(const struct activity *activity, uint64_t now)
{
    return now <= activity->leading_until ? activity->leading : LIVE_NONE;
}

/* The thread has caught up with others, so any later spell says more than those before. */
static inline void activity_catch_up(struct activity *activity)
{
    activity->leading_ticks = 0;
}

#endif
