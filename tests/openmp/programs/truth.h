/* The test programs time themselves, so that the tests hold on a loaded machine. */
#ifndef TESTS_OPENMP_PROGRAMS_TRUTH_H
#define TESTS_OPENMP_PROGRAMS_TRUTH_H

#include <stdio.h>
#include <time.h>

#define UNTIMED static inline __attribute__((no_instrument_function, unused))

/* In microseconds, as are all times that they print. */
UNTIMED double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

UNTIMED double nap(long milliseconds)
{
    double start = now();
    nanosleep(&(struct timespec){0, milliseconds * 1000000}, NULL);
    return now() - start;
}

UNTIMED void tell(const char *name, double value)
{
    printf("%s %.0f\n", name, value);
}

#endif
