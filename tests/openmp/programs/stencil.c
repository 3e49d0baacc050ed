/* Many short parallel loops, as in a hydrodynamics code. Prints its best step's nanoseconds. */
#include "truth.h"

enum { CELLS = 27000, STEPS = 500, SWEEPS = 10 };

static double cells[2][CELLS];

static void sweep(const double *from, double *to)
{
#pragma omp parallel for num_threads(2)
    for (int i = 1; i < CELLS - 1; i++)
        to[i] = (from[i - 1] + from[i + 1] + i) / (3 + from[i]);
}

int main(void)
{
    double least = 1e9;
    for (int step = 0; step < STEPS; step++) {
        double start = now();
        for (int i = 0; i < SWEEPS; i++)
            sweep(cells[i % 2], cells[1 - i % 2]);
        double taken = now() - start;
        least = taken < least ? taken : least;
    }
    printf("%.0f\n", least * 1000);
    return cells[0][1] < 0;
}
