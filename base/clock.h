#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define NANOSECONDS_PER_SECOND 1000000000

/* The reading of a clock such as CLOCK_MONOTONIC. */
static inline uint64_t clock_nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* Seconds on the monotonic clock. */
static inline double clock_seconds(void)
{
    return (double)clock_nanoseconds(CLOCK_MONOTONIC) / NANOSECONDS_PER_SECOND;
}

struct clock_pair {
    uint64_t ticks, nanoseconds;
};

/* A counter and a clock at one moment, to some 10 ns. The quickest try was not interrupted. */
static inline struct clock_pair clock_compare(uint64_t (*read_ticks)(void), clockid_t clock)
{
    enum { TRIES = 4 };
    struct clock_pair best = {0};
    uint64_t quickest = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t before = read_ticks();
        uint64_t nanoseconds = clock_nanoseconds(clock);
        uint64_t taken = read_ticks() - before;
        if (taken < quickest) {
            quickest = taken;
            best = (struct clock_pair){before + taken / 2, nanoseconds};
        }
    }
    return best;
}

#endif
