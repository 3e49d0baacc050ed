/* cost SHAPE: the nanoseconds of one construct, as the least of many short batches. */
#include "truth.h"

enum { BATCHES = 400, BATCH = 200 };

static void run_batch(char shape)
{
    for (int i = 0; shape == 'r' && i < BATCH; i++) {
#pragma omp parallel
        __asm__ volatile("");
    }
    if (shape == 'r')
        return;
#pragma omp parallel
    for (int i = 0; i < BATCH; i++) {
        if (shape == 'b') {
#pragma omp barrier
        } else if (shape == 'c') {
#pragma omp critical
            __asm__ volatile("");
        } else {
#pragma omp task if (0)
            __asm__ volatile("# task");
        }
    }
}

int main(int argc, char **argv)
{
    double least = 1e9;
    for (int batch = 0; argc > 1 && batch < BATCHES; batch++) {
        double start = now();
        run_batch(*argv[1]);
        double taken = now() - start;
        least = taken < least ? taken : least;
    }
    printf("%.1f\n", least * 1000 / BATCH);
    return 0;
}
