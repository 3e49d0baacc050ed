/* The C library's functions that end a program or start a child without running any handler. */
#include "pin/preload/interpose.h"
#include "runtime/core/tree.h"
#include "runtime/profiler/ending.h"
#include "runtime/profiler/profiler.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    __typeof__(_exit) *exit, *quick_exit;
    __typeof__(execve) *execve, *execvpe;
    __typeof__(fexecve) *fexecve;
    __typeof__(daemon) *daemon;
    void *vfork;
} next;

/* Early, since a signal handler or vfork()'s child may call these, and must not call dlsym(). */
__attribute__((constructor)) static void find_next(void)
{
    if (next.vfork)
        return;
    next.exit = dlsym(RTLD_NEXT, "_exit");
    next.quick_exit = dlsym(RTLD_NEXT, "quick_exit");
    next.execve = dlsym(RTLD_NEXT, "execve");
    next.execvpe = dlsym(RTLD_NEXT, "execvpe");
    next.fexecve = dlsym(RTLD_NEXT, "fexecve");
    next.daemon = dlsym(RTLD_NEXT, "daemon");
    next.vfork = dlsym(RTLD_NEXT, "vfork");
}

static void before_exit(int status)
{
    find_next();
    ending_conclude(LIVE_EXITED, status & 0xff);
}

/* A shell may try many paths, of which most do not exist. */
#define REPLACE_BY(is_likely, call)                                                                \
    ({                                                                                             \
        find_next();                                                                               \
        bool announced = profiler_is_measuring() && (is_likely);                                   \
        if (announced)                                                                             \
            ending_announce(LIVE_REPLACED, LIVE_NONE);                                             \
        int status = (call);                                                                       \
        if (announced && status < 0)                                                               \
            ending_announce(LIVE_UNENDED, LIVE_NONE);                                              \
        status;                                                                                    \
    })

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

INTERPOSED void _exit(int status)
{
    before_exit(status);
    next.exit(status);
    __builtin_unreachable();
}

INTERPOSED void _Exit(int status)
{
    _exit(status);
}

INTERPOSED void quick_exit(int status)
{
    before_exit(status);
    next.quick_exit(status);
    __builtin_unreachable();
}

INTERPOSED int execve(const char *path, char *const argv[], char *const envp[])
{
    return REPLACE_BY(access(path, X_OK) == 0, next.execve(path, argv, envp));
}

INTERPOSED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    return REPLACE_BY(!strchr(file, '/') || access(file, X_OK) == 0,
                      next.execvpe(file, argv, envp));
}

INTERPOSED int fexecve(int file, char *const argv[], char *const envp[])
{
    return REPLACE_BY(true, next.fexecve(file, argv, envp));
}

INTERPOSED int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

INTERPOSED int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

/* The parent ends inside the C library. */
INTERPOSED int daemon(int keeps_folder, int keeps_streams)
{
    return REPLACE_BY(true, next.daemon(keeps_folder, keeps_streams));
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

__attribute__((used)) static void *before_vfork(void)
{
    find_next();
    if (profiler_is_measuring())
        corescope_lend_thread();
    return next.vfork;
}

/* It must leave no frame, since the child returns first and then writes over the stack. */
#if defined(__x86_64__)
#define VFORK "endbr64; push %rax; call before_vfork; pop %rcx; jmp *%rax"
#elif defined(__aarch64__)
#define VFORK                                                                                      \
    "hint 34; stp x29, x30, [sp, -16]!; bl before_vfork; ldp x29, x30, [sp], 16; mov x16, x0;"     \
    "br x16"
#endif
#ifdef VFORK
__asm__(".pushsection .text; .p2align 4; .globl vfork; .type vfork, %function; vfork:" VFORK
        "; .popsection");
#endif
