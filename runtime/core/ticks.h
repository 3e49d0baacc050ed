/* The processor's constant-rate counter, which is the cheapest clock. */
#ifndef RUNTIME_CORE_TICKS_H
#define RUNTIME_CORE_TICKS_H

#include "base/clock.h"

static inline uint64_t ticks_read(void)
{
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return clock_nanoseconds(CLOCK_MONOTONIC);
#endif
}

#endif
