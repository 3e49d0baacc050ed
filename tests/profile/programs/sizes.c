/* Rank 0 sends 8, 8 and 24 bytes to rank 1, and tells of a further message by hand. */
#include <TAU.h>
#ifdef TAU_MPI
#include <mpi.h>

int main(int argc, char **argv)
{
    static const int counts[] = {1, 1, 3};
    double data[3] = {0};
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 3; i++)
        if (rank == 0)
            MPI_Send(data, counts[i], MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(data, 3, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 0) {
        TAU_TRACE_SENDMSG(5, 1, 777);
    } else {
        TAU_TRACE_RECVMSG(5, 0, 777);
    }
    return MPI_Finalize();
}
#endif
