/*
 * The last rank is 0.4 s late, in the way that the argument names. It may also end badly, fork
 * or exec.
 */
#include <mpi.h>
#include <omp.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int rank, size;

static void dawdle(void)
{
    if (rank == size - 1)
        usleep(400000);
}

/* The first rank is alone on its side. */
static void between_sides(int merges)
{
    MPI_Comm side, both;
    int in = 0, out;
    MPI_Comm_split(MPI_COMM_WORLD, rank > 0, 0, &side);
    MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank == 0, 5, &both);
    /* The merged ranks are in another order than the world's. */
    if (merges)
        MPI_Intercomm_merge(both, rank == 0, &both);
    dawdle();
    MPI_Allreduce(&in, &out, 1, MPI_INT, MPI_SUM, both);
}

static void merge_late(void)
{
    MPI_Comm both, merged;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, !rank, 5, &both);
    dawdle();
    MPI_Intercomm_merge(both, rank, &merged);
}

/* The call becomes a jump. */
static void at_end_of_region(void)
{
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        dawdle();
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (strcmp(argv[1], "sides") == 0 || strcmp(argv[1], "merged") == 0)
        between_sides(strcmp(argv[1], "merged") == 0);
    if (strcmp(argv[1], "merging") == 0)
        merge_late();
    if (strcmp(argv[1], "region") == 0)
        at_end_of_region();
    if (strcmp(argv[1], "barrier") == 0) {
        dawdle();
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
    if (argc > 2 && fork() == 0)
        return 4;
    wait(NULL);
    if (rank == size - 1 && strncmp(argv[1], "exec=", strlen("exec=")) == 0)
        execl("/bin/sh", "sh", "-c", strchr(argv[1], '=') + 1, (char *)NULL);
    if (rank == size - 1 && strcmp(argv[1], "kill") == 0)
        raise(SIGKILL);
    return rank == size - 1 && strcmp(argv[1], "fail") == 0 ? 3 : 0;
}
