/* cost SHAPE THREADS: the nanoseconds of one construct, as the least of many short batches. */
#include "truth.h"

#include <stdlib.h>

enum { BATCHES = 400, BATCH = 200 };

static void run_batch(char shape, int threads)
{
    for (int i = 0; shape == 'r' && i < BATCH; i++) {
#pragma omp parallel num_threads(threads)
        __asm__ volatile("");
    }
    if (shape == 'r')
        return;
#pragma omp parallel num_threads(threads)
    for (int i = 0; i < BATCH; i++) {
        if (shape == 'b') {
#pragma omp barrier
        } else if (shape == 'c') {
#pragma omp critical
            __asm__ volatile("");
        } else {
#pragma omp task if (0)
            __asm__ volatile("");
        }
    }
}

int main(int argc, char **argv)
{
    double least = 1e9;
    for (int batch = 0; argc > 2 && batch < BATCHES; batch++) {
        double start = now();
        run_batch(*argv[1], (int)strtol(argv[2], NULL, 10));
        double taken = now() - start;
        least = taken < least ? taken : least;
    }
    printf("%.1f\n", least * 1000 / BATCH);
    return 0;
}
