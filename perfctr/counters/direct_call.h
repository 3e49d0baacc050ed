/* A system call without libc, where it may be wrapped, cancel the thread and change errno. */
#ifndef PERFCTR_COUNTERS_DIRECT_CALL_H
#define PERFCTR_COUNTERS_DIRECT_CALL_H

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Returns the call's result, or a negative errno value. */
static inline long direct_call(long number, long first, long second, long third)
{
#if defined(__x86_64__)
    long result = number;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
#elif defined(__aarch64__)
    register long result __asm__("x0") = first, x1 __asm__("x1") = second;
    register long x2 __asm__("x2") = third, x8 __asm__("x8") = number;
    __asm__ volatile("svc #0" : "+r"(result) : "r"(x8), "r"(x1), "r"(x2) : "memory");
#else
    int saved_errno = errno;
    long result = syscall(number, first, second, third);
    result = result < 0 ? -errno : result;
    errno = saved_errno;
#endif
    return result;
}

#endif
