/* execl() and its relatives, for a library that stands in front of execve() and execvpe(). */
#include "pin/preload/interpose.h"

#include <alloca.h>
#include <stdarg.h>
#include <stdbool.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

/* Gathers the arguments of an execl() and passes them to `exec`. */
static int exec_list(__typeof__(execve) *exec, const char *path, const char *first, va_list rest,
                     bool has_environment)
{
    size_t count = 1;
    va_list counting;
    va_copy(counting, rest);
    for (const char *word = first; word; word = va_arg(counting, const char *))
        count++;
    va_end(counting);
    char **argv = alloca(count * sizeof *argv);
    for (size_t i = 0; i < count; i++)
        argv[i] = i ? va_arg(rest, char *) : (char *)first;
    return exec(path, argv, has_environment ? va_arg(rest, char **) : environ);
}

#define DEFINE_EXECL(name, exec, has_environment)                                                  \
    INTERPOSED int name(const char *path, const char *first, ...)                                  \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int status = exec_list(exec, path, first, rest, has_environment);                          \
        va_end(rest);                                                                              \
        return status;                                                                             \
    }

DEFINE_EXECL(execl, execve, false)
DEFINE_EXECL(execle, execve, true)
DEFINE_EXECL(execlp, execvpe, false)

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
