/*
 * Preloaded into a reader. Before the INTERRUPT_STEP'th time that this opens or lists something in
 * the folder INTERRUPT_NAME, it makes the file NAME.go, and waits for NAME.done.
 */
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static void count_step(const char *path)
{
    static long steps;
    char flag[PATH_MAX];
    const char *name = getenv("INTERRUPT_NAME"), *step = getenv("INTERRUPT_STEP");
    if (!name || !step || !strstr(path, name) || ++steps != strtol(step, NULL, 10))
        return;
    snprintf(flag, sizeof flag, "%s.go", name);
    close(creat(flag, 0600));
    snprintf(flag, sizeof flag, "%s.done", name);
    while (access(flag, F_OK) < 0)
        usleep(2000);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    count_step(path);
    return NEXT(open)(path, flags, mode);
}

DIR *opendir(const char *path)
{
    count_step(path);
    return NEXT(opendir)(path);
}

int scandir(const char *path, struct dirent ***entries, int (*filter)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **))
{
    count_step(path);
    return NEXT(scandir)(path, entries, filter, compare);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
