/*
 * The hooks on the start of another program, which would inherit the one CPU of the thread that
 * starts it. glibc's functions call one another directly, so each needs its own.
 */
#include "pin/preload/interpose.h"
#include "pin/preload/pinning.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ON_WHOLE_LIST(name, ...)                                                                   \
    ({                                                                                             \
        int cpu = pinning_suspend();                                                               \
        __auto_type result = NEXT(name)(__VA_ARGS__);                                              \
        pinning_resume(cpu);                                                                       \
        result;                                                                                    \
    })

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

INTERPOSED int execve(const char *path, char *const argv[], char *const envp[])
{
    return ON_WHOLE_LIST(execve, path, argv, envp);
}

INTERPOSED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    return ON_WHOLE_LIST(execvpe, file, argv, envp);
}

INTERPOSED int fexecve(int file, char *const argv[], char *const envp[])
{
    return ON_WHOLE_LIST(fexecve, file, argv, envp);
}

INTERPOSED int execv(const char *path, char *const argv[])
{
    return ON_WHOLE_LIST(execv, path, argv);
}

INTERPOSED int execvp(const char *file, char *const argv[])
{
    return ON_WHOLE_LIST(execvp, file, argv);
}

INTERPOSED int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                           const posix_spawnattr_t *attributes, char *const argv[],
                           char *const envp[])
{
    return ON_WHOLE_LIST(posix_spawn, pid, path, actions, attributes, argv, envp);
}

INTERPOSED int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
                            const posix_spawnattr_t *attributes, char *const argv[],
                            char *const envp[])
{
    return ON_WHOLE_LIST(posix_spawnp, pid, file, actions, attributes, argv, envp);
}

INTERPOSED int system(const char *command)
{
    return ON_WHOLE_LIST(system, command);
}

INTERPOSED FILE *popen(const char *command, const char *mode)
{
    return ON_WHOLE_LIST(popen, command, mode);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
