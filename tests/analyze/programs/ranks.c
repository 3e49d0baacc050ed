/* Usage: ranks CASE [near], on two ranks. Each case has one cause, or narrowly misses it. */
#include "work.h"

#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static int rank;
static char buffer[1 << 20];

ROUTINE void common(double seconds)
{
    work(seconds);
}

ROUTINE void extra(double seconds)
{
    work(seconds); /* EXTRA */
}

ROUTINE void uneven(double more, int moves)
{
    for (int step = 0; step < 10; step++) {
        common(0.03);
        if (rank == (moves ? step % 2 : 1))
            extra(more);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

ROUTINE void poll_for_other(void)
{
    MPI_Request request;
    int is_done = 0;
    common(0.3);
    if (rank == 1)
        extra(0.6);
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    while (!is_done)
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

/* The ranks have equal work. Each may do its own only after the other's, or at the same time. */
ROUTINE void relay(int overlaps)
{
    MPI_Status status;
    for (int step = 0; step < 20; step++) {
        if (overlaps || rank == step % 2)
            common(0.03);
        if (rank == step % 2)
            MPI_Send(buffer, 8, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(buffer, 8, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &status); /* RECV */
    }
}

ROUTINE void chatter(int bytes)
{
    for (int goes_on = 1; goes_on;) {
        for (int i = 0; i < 100; i++)
            MPI_Sendrecv_replace(buffer, bytes, MPI_BYTE, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                                 MPI_STATUS_IGNORE);
        goes_on = seconds_of(CLOCK_THREAD_CPUTIME_ID) < 0.7;
        MPI_Bcast(&goes_on, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    int misses = argc > 2;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(name, "uneven") == 0) {
        uneven(misses ? 0.001 : 0.06, 0);
    } else if (strcmp(name, "moving") == 0) {
        uneven(0.06, 1);
    } else if (strcmp(name, "polling") == 0) {
        poll_for_other();
    } else if (strcmp(name, "relay") == 0) {
        relay(misses);
    } else if (strcmp(name, "chatter") == 0) {
        chatter(misses ? sizeof buffer : 8);
    } else if (strcmp(name, "start-up") == 0) {
        MPI_Pcontrol(0);
        uneven(0.06, 0);
        MPI_Pcontrol(1);
        uneven(0, 0);
        uneven(0, 0);
    } else {
        uneven(0, 0);
    }
    if (strcmp(name, "killed") == 0 && rank == 1)
        raise(SIGKILL);
    printf("rank %d\n", rank);
    MPI_Finalize();
    return strcmp(name, "fails") == 0 ? 3 : 0;
}
