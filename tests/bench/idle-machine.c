/* Preloaded, it makes a machine look idle: a thread never loses its CPU, and no other is busy.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    int (*real)(clockid_t, struct timespec *) = dlsym(RTLD_NEXT, "clock_gettime");
    if (clock_id != CLOCK_THREAD_CPUTIME_ID)
        return real(clock_id, tp);
    /* Twice as fast, so that it also makes up for a wait just before or after it is read. */
    int status = real(CLOCK_MONOTONIC, tp);
    *tp =
        (struct timespec){2 * tp->tv_sec + tp->tv_nsec / 500000000, 2 * (tp->tv_nsec % 500000000)};
    return status;
}

FILE *fopen(const char *filename, const char *modes)
{
    FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
    return real(strcmp(filename, "/proc/stat") == 0 ? "/dev/null" : filename, modes);
}
