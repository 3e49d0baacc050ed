/* Work that no rule objects to: integer arithmetic, for a given CPU time. */
#ifndef TESTS_ANALYZE_WORK_H
#define TESTS_ANALYZE_WORK_H

#include <stdint.h>
#include <time.h>

#define ROUTINE static __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))

INLINED double seconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#define FOR_SECONDS(seconds)                                                                       \
    for (double end = seconds_of(CLOCK_THREAD_CPUTIME_ID) + (seconds);                             \
         seconds_of(CLOCK_THREAD_CPUTIME_ID) < end;)

INLINED void spin(long steps)
{
    uint64_t state = 1;
    for (long i = 0; i < steps; i++) {
        state = state * 6364136223846793005U + 1;
        __asm__ volatile("" : "+r"(state));
    }
}

INLINED void work(double seconds)
{
    FOR_SECONDS(seconds) spin(50000);
}

#endif
