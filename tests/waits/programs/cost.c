/* For two ranks: the nanoseconds of one call in an exchange, and of a round trip with a late
 * sender. */
#include <mpi.h>
#include <stdio.h>

enum { ROUNDS = 200, STEPS = 100 };

static double in, out;
static int rank;

static void exchange(void)
{
    MPI_Request request;
    MPI_Irecv(&in, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, &request);
    MPI_Send(&out, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void come_late(void)
{
    if (rank == 0)
        MPI_Send(&out, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(&in, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 0)
        return;
    for (double until = MPI_Wtime() + 10e-6; MPI_Wtime() < until;)
        continue;
    MPI_Send(&out, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
}

static double quickest(void (*step)(void))
{
    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double start = MPI_Wtime();
        for (int i = 0; i < STEPS; i++)
            step();
        double taken = MPI_Wtime() - start;
        best = taken < best ? taken : best;
    }
    return best / STEPS * 1e9;
}

int main(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double call = quickest(exchange) / 3, trip = quickest(come_late);
    if (rank == 0)
        printf("%.1f %.1f\n", call, trip);
    return MPI_Finalize();
}
