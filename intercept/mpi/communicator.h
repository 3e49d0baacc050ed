/* Who is who in a communicator. Nothing here communicates, so other ranks need not be measured. */
#ifndef INTERCEPT_MPI_COMMUNICATOR_H
#define INTERCEPT_MPI_COMMUNICATOR_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

/* It stays valid after the communicator has been freed, as a request may outlast that. */
struct communicator {
    const struct membership *membership; /* NULL if it is unknown */
    uint64_t identity;                   /* the same in all of its ranks */
};

/* Call this after MPI_Init(), if messages are to be tracked. Until then, none is known. */
void communicators_start(void);

/* Numbers a new communicator among those with the same members, which all do alike. */
void communicator_add(MPI_Comm comm);

struct communicator communicator_of(MPI_Comm comm);

enum { NO_PEER = -1, FOREIGN_PEER = -2 };

/* The rank in MPI_COMM_WORLD of the peer that a send or a status names, or one of the above. */
int communicator_peer(struct communicator communicator, int rank);

#endif
