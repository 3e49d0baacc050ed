/* Heat spreads along a rod. The program is right but slow, and likwid-analyze says why. */
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 5000000, STEPS = 30 };

__attribute__((noinline)) static double *step(const double *old)
{
    double *next = calloc(CELLS, sizeof *next);
    if (!next)
        exit(EXIT_FAILURE);
    for (long i = 1; i < CELLS - 1; i++)
        next[i] = old[i] + 0.25 * (old[i - 1] - 2 * old[i] + old[i + 1]);
    return next;
}

int main(void)
{
    double *rod = calloc(CELLS, sizeof *rod);
    if (!rod)
        return EXIT_FAILURE;
    rod[CELLS / 2] = 1000;
    for (int i = 0; i < STEPS; i++) {
        double *next = step(rod);
        free(rod);
        rod = next;
    }
    printf("the middle has cooled to %.1f\n", rod[CELLS / 2]);
    free(rod);
    return EXIT_SUCCESS;
}
