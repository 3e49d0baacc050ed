/* Who is who in a communicator. Nothing here communicates, so other ranks need not be measured. */
#ifndef INTERCEPT_MPI_COMMUNICATOR_H
#define INTERCEPT_MPI_COMMUNICATOR_H

#include "runtime/core/hints.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

/* All communicators with the same members share one, which lives for ever. */
struct membership {
    uint64_t hash;        /* the same on both sides of an intercommunicator */
    uint64_t created;     /* how many communicators have had it */
    uint64_t collectives; /* of those that were not seen being made */
    enum { SEATING_UNKNOWN, ALL_SEATED, NOT_ALL_SEATED } seating; /* see board.h */
    int peer_count, count;
    int own_position; /* this rank's number in its group */
    int ranks[];      /* in the world: the peers, and then an intercommunicator's own side */
};

/* It stays valid after the communicator has been freed, as a request may outlast that. */
struct communicator {
    struct membership *membership; /* NULL if it is unknown */
    uint64_t identity;             /* the same in all of its ranks */
};

/*
 * Call this after MPI_Init(). Until then, none is known. Unless `keeps_all`, communicators with new
 * members stay unknown once the lists of members have taken some megabytes.
 */
void communicators_start(bool keeps_all);

/* Numbers a new communicator among those with the same members, which all do alike. */
void communicator_add(MPI_Comm comm);

/* The same while the communicator lives. */
struct living_communicator {
    struct communicator communicator;
    uint64_t *collectives; /* counts them */
};

extern HIDDEN struct living_communicator world_communicator;
const struct living_communicator *communicator_find(MPI_Comm comm);

/* Never NULL. */
static inline const struct living_communicator *communicator_living(MPI_Comm comm)
{
    return comm == MPI_COMM_WORLD ? &world_communicator : communicator_find(comm);
}

static inline struct communicator communicator_of(MPI_Comm comm)
{
    return communicator_living(comm)->communicator;
}

enum { NO_PEER = -1, FOREIGN_PEER = -2 };

/* The rank in MPI_COMM_WORLD of the peer that a send or a status names, or one of the above. */
static inline int communicator_peer(struct communicator communicator, int rank)
{
    const struct membership *membership = communicator.membership;
    return membership && rank >= 0 && rank < membership->peer_count ? membership->ranks[rank]
                                                                    : NO_PEER;
}

#endif
