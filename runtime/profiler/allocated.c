#include "runtime/profiler/allocated.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#if __GLIBC_PREREQ(2, 33)
double allocated_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)heap.uordblks + (double)heap.hblkhd;
}
#else
/* mallinfo() counts modulo this. */
static const double WRAP = 0x1p32;

/* By system calls, so that the program's I/O does not show them. */
static bool may_have_wrapped(void)
{
    enum { FIELDS_UP_TO_DATA = 6 };
    char text[160] = "", *field = text;
    long fd = syscall(SYS_openat, AT_FDCWD, "/proc/self/statm", O_RDONLY | O_CLOEXEC), pages = 0;
    if (fd < 0)
        return true;
    syscall(SYS_read, fd, text, sizeof text - 1);
    syscall(SYS_close, fd);
    for (int i = 0; i < FIELDS_UP_TO_DATA; i++)
        pages = strtol(field, &field, 10);
    return (double)pages * getpagesize() >= WRAP;
}

/* The totals of all arenas come last. */
static double last_size(const char *report, const char *element)
{
    const char *last = NULL;
    for (const char *at = report; (at = strstr(at, element)); at++)
        last = at;
    last = last ? strstr(last, "size=\"") : NULL;
    return last ? (double)strtoull(last + strlen("size=\""), NULL, 10) : NAN;
}

/* Slow, and off by the report's own memory. */
static double rough_bytes(void)
{
    char *report = NULL;
    size_t size;
    FILE *stream = open_memstream(&report, &size);
    if (!stream)
        return NAN;
    malloc_info(0, stream);
    double bytes = NAN;
    if (fclose(stream) == 0 && report)
        bytes = last_size(report, "type=\"current\"") + last_size(report, "type=\"mmap\"") -
                last_size(report, "type=\"fast\"") - last_size(report, "type=\"rest\"");
    free(report);
    return bytes;
}

double allocated_bytes(void)
{
    int saved = errno;
    struct mallinfo heap = mallinfo();
    double bytes = (uint32_t)heap.uordblks + (uint32_t)heap.hblkhd;
    if (bytes && may_have_wrapped()) {
        double wraps = (rough_bytes() - bytes) / WRAP;
        bytes = isnan(wraps) ? NAN : bytes + WRAP * (double)(int64_t)(wraps + 0.5);
    }
    errno = saved;
    return bytes;
}
#endif
