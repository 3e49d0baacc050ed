/* Reads a counter of the calling thread's core, where the kernel allows that. */
#ifndef RUNTIME_CORE_HARDWARE_H
#define RUNTIME_CORE_HARDWARE_H

#include <stdbool.h>
#include <stdint.h>

/*
 * hardware_count() gives the counter with its sign, as the kernel's offset expects it. It takes
 * only a counter that hardware_can_read() accepts, and what its width leaves of 64 bits.
 */

#if defined(__x86_64__)
enum { HARDWARE_TOPDOWN_SHARES = 1 << 29 };

static inline bool hardware_can_read(uint32_t number, unsigned width)
{
    return number <= INT32_MAX && width == 48;
}

static inline uint64_t hardware_register(uint32_t number)
{
    uint64_t low, high;
    __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(number));
    return high << 32 | low;
}

static inline uint64_t hardware_count(uint32_t number, unsigned unused_bits)
{
    uint64_t low, high;
    (void)unused_bits;
    __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(number));
    return ((uint64_t)(int16_t)high << 32) + low;
}
#else
enum { HARDWARE_TOPDOWN_SHARES = -1 };

#if defined(__aarch64__)
static inline bool hardware_can_read(uint32_t number, unsigned width)
{
    return number < 32 && width > 0 && width <= 64;
}

/* Builds with branch protection need "bti j" where a jump lands. */
#ifdef __ARM_FEATURE_BTI_DEFAULT
#define HARDWARE_LANDING "hint #36;"
#else
#define HARDWARE_LANDING
#endif

/* A counter's number is part of the instruction, hence a table; the cycle counter is number 31. */
static inline uint64_t hardware_register(uint32_t number)
{
    uint64_t count;
    __asm__ volatile(
        "adr %0, 1f\n"
        "add %0, %0, %w1, uxtw #4\n"
        "br %0\n"
        ".balign 16; 1: .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,"
        "25,26,27,28,29,30\n" HARDWARE_LANDING "mrs %0, pmevcntr\\n\\()_el0; b 2f; .balign 16\n"
        ".endr\n" HARDWARE_LANDING "mrs %0, pmccntr_el0\n"
        "2:"
        : "=&r"(count)
        : "r"(number));
    return count;
}
#else
static inline bool hardware_can_read(uint32_t number, unsigned width)
{
    (void)number, (void)width;
    return false;
}

static inline uint64_t hardware_register(uint32_t number)
{
    return number;
}
#endif

static inline uint64_t hardware_count(uint32_t number, unsigned unused_bits)
{
    return (uint64_t)((int64_t)(hardware_register(number) << unused_bits) >> unused_bits);
}
#endif

#endif
