/* So many steps, each with a new tag and a new communicator. */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size, in, out = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int step = 0; step < strtol(argv[1], NULL, 10); step++) {
        MPI_Comm copy;
        MPI_Comm_dup(MPI_COMM_WORLD, &copy);
        MPI_Sendrecv(&out, 1, MPI_INT, (rank + 1) % size, step, &in, 1, MPI_INT, MPI_ANY_SOURCE,
                     step, copy, MPI_STATUS_IGNORE);
        MPI_Allreduce(&out, &in, 1, MPI_INT, MPI_SUM, copy);
        MPI_Comm_free(&copy);
    }
    return MPI_Finalize();
}
