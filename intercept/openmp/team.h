/* One instance of a parallel region: what its threads leave for the one that opened it. */
#ifndef INTERCEPT_OPENMP_TEAM_H
#define INTERCEPT_OPENMP_TEAM_H

#include "intercept/openmp/sites.h"
#include "runtime/core/loan.h"

enum { TEAM_CACHE_LINE = 64 };

/* One thread writes it during the region, and the opener reads it after the join. All in ticks. */
struct member {
    _Alignas(TEAM_CACHE_LINE) uint64_t useful;
    uint64_t idle_since; /* the end of its share, or of its last task after that */
    uint64_t waited;     /* in the closing barrier, before `idle_since` */
    struct loan closing_row;
};

/* It belongs to the opener, which uses it again. It is never unmapped, nor are its members. */
struct team {
    /*
     * One cache line holds all that a worker needs. Only what has changed is written, so that the
     * workers of a repeated region keep their copies. libgomp gets the team as the region's data.
     */
    void *first_word; /* of the program's data: libgomp finds task reductions there */
    void *data;
    const struct site *site;
    const struct runtime *runtime;
    struct member *members;
    size_t capacity;
    bool is_outermost; /* no team around it has more than one thread */

    /* Only the opener uses these. */
    _Alignas(TEAM_CACHE_LINE) size_t size;
    uint64_t forked_at;  /* a member that was idle before this is of an earlier instance */
    uint64_t mpi_before; /* profiler_mpi_ticks at the fork */
    uint64_t inner_time,
        inner_mpi;              /* of the outermost teams inside it, which count by themselves */
    const void *return_address; /* as OMPT tells it */
    struct team *outer, *inner;
};

bool team_make_room(struct team *team, size_t most_threads);

/* Makes the team ready for a new instance with at most so many threads. False without memory. */
static inline bool team_prepare(struct team *team, size_t most_threads)
{
    team->size = team->inner_time = team->inner_mpi = 0;
    return LIKELY(team->capacity && most_threads <= team->capacity) ||
           team_make_room(team, most_threads);
}

/* The opener has learnt the team's size. `opener` is held or NULL. */
void team_start(struct team *team, struct thread *opener, size_t size);

/*
 * After the join, which no worker learns of. Adds each worker's wait in the closing barrier to its
 * row, and the events of result/parallel.h to `opener`, which is held or NULL.
 */
void team_settle(const struct team *team, struct thread *opener, uint64_t joined_at);

#endif
