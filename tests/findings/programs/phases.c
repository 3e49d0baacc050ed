/*
 * Phases of known lengths, in milliseconds, which the arguments name:
 *
 *     serial T      the master works        region T0 T1    each of two threads works
 *     locked T      each in its turn        ranks T0 T1     each rank works; then a barrier
 *     relay T       rank 0 works, and then rank 1
 *     inner T0 T1   a region, inside one that has a single thread
 *     alone T       a region that has a single thread
 *     killed T      each of two threads works, and SIGTERM comes before the region ends
 *     polled T G    rank 1 works, while rank 0 polls for it and computes for G ns after each poll
 *     overlap N T   all threads work, but thread N of rank 0, which waits in MPI for rank 1
 *
 * Work is sleep, which needs no CPU. Each rank prints its threads, its time and its threads' work.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

static double worked;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void work(const char *milliseconds)
{
    double start = now();
    usleep(1000 * (useconds_t)strtol(milliseconds, NULL, 10));
    double taken = now() - start;
#pragma omp atomic
    worked += taken;
}

static void run_threads(char **phase, int *threads)
{
    if (strcmp(*phase, "region") == 0) {
        *threads = 2;
#pragma omp parallel for num_threads(2) schedule(static)
        for (int i = 0; i < 2; i++)
            work(phase[1 + i]);
    } else if (strcmp(*phase, "locked") == 0) {
        *threads = 2;
#pragma omp parallel num_threads(2)
#pragma omp critical
        work(phase[1]);
    } else if (strcmp(*phase, "inner") == 0) {
#pragma omp parallel if (*threads < 0)
        run_threads((char *[]){"region", phase[1], phase[2]}, threads);
    } else if (strcmp(*phase, "alone") == 0) {
#pragma omp parallel if (*threads < 0)
        work(phase[1]);
    } else if (strcmp(*phase, "killed") == 0) {
#pragma omp parallel num_threads(2)
        {
            work(phase[1]);
#pragma omp barrier
#pragma omp master
            raise(SIGTERM);
        }
    }
}

#ifdef WITH_MPI
static void overlap(int rank, long caller, const char *milliseconds)
{
#pragma omp parallel for num_threads(2) schedule(static)
    for (int i = 0; i < 2; i++) {
        if (rank || i != caller)
            work(milliseconds);
        if (i == caller)
            MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void polled(int rank, const char *milliseconds, double gap)
{
    MPI_Request request;
    if (rank)
        work(milliseconds);
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int is_done = 0; !is_done;) {
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
        for (double until = gap > 0 ? now() + gap : 0; until > 0 && now() < until;)
            continue;
    }
}

static void run_ranks(char **phase)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(*phase, "ranks") == 0) {
        work(phase[1 + rank]);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (strcmp(*phase, "polled") == 0)
        polled(rank, phase[1], strtod(phase[2], NULL) / 1e9);
    if (strcmp(*phase, "overlap") == 0)
        overlap(rank, strtol(phase[1], NULL, 10), phase[2]);
    for (int turn = 0; turn < 2 && strcmp(*phase, "relay") == 0; turn++) {
        if (rank == turn)
            work(phase[1]);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}
#else
#define MPI_Init_thread(count, words, wanted, given) (void)0
#define MPI_Finalize() (void)0
#define run_ranks(phase) (void)0
#endif

int main(int argc, char **argv)
{
    int threads = 1;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &(int){0});
    double start = now();
    for (char **phase = argv + 1; phase < argv + argc; phase++) {
        if (strcmp(*phase, "serial") == 0)
            work(phase[1]);
        run_threads(phase, &threads);
        run_ranks(phase);
    }
    printf("%d %f %f\n", threads, now() - start, worked);
    MPI_Finalize();
    return 0;
}
