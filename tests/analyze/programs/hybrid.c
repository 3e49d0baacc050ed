/* A stencil with a halo exchange and a reduction in each step. It prints its time, and its end. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

enum { ROWS = 512, COLUMNS = 512, STEPS = 6000 };
static double grids[2][ROWS][COLUMNS];

static double relax(double (*to)[COLUMNS], double (*from)[COLUMNS])
{
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 1; i < ROWS - 1; i++) {
        for (int j = 1; j < COLUMNS - 1; j++)
            to[i][j] =
                0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) + 1;
        sum += to[i][1];
    }
    return sum;
}

int main(int argc, char **argv)
{
    int rank, size, level;
    struct timespec now;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    double start = MPI_Wtime();
    for (int step = 0; step < STEPS; step++) {
        double(*grid)[COLUMNS] = grids[step % 2], sum = relax(grid, grids[1 - step % 2]);
        MPI_Sendrecv(grid[ROWS - 2], COLUMNS, MPI_DOUBLE, (rank + 1) % size, 0, grid[0], COLUMNS,
                     MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    double seconds = MPI_Wtime() - start;
    MPI_Finalize();
    clock_gettime(CLOCK_REALTIME, &now);
    if (rank == 0)
        printf("%f %ld.%09ld\n", seconds, (long)now.tv_sec, now.tv_nsec);
    return 0;
}
