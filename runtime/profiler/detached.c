#include "runtime/profiler/detached.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_SIZE = 256 << 10, FIRST_GIVEN = 3, MOST_GIVEN = 4 };

/* Nothing may be preloaded into them. */
static const char *const PASSED_ON[] = {"LD_LIBRARY_PATH", "HOME", "CORESCOPE_SYSROOT"};
static char *environment[ARRAY_LENGTH(PASSED_ON) + 1];

void detached_prepare(void)
{
    char **next = environment;
    for (size_t i = 0; i < ARRAY_LENGTH(PASSED_ON); i++) {
        const char *value = getenv(PASSED_ON[i]);
        if (value && asprintf(next, "%s=%s", PASSED_ON[i], value) >= 0)
            next++;
    }
    *next = NULL;
}

/* The exit status of `function` in a clone that has no exit signal, and runs no handler. */
static int run_in_clone(int (*function)(void *), void *argument)
{
    int status;
    sigset_t all, former;
    char *stack =
        mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED)
        return errno;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    pid_t child = clone(function, stack + STACK_SIZE, CLONE_VM | CLONE_VFORK, argument);
    if (child < 0 || waitpid(child, &status, __WCLONE) < 0)
        status = errno;
    else
        status = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    munmap(stack, STACK_SIZE);
    return status;
}

static int spawn_and_wait(void *argument)
{
    char *const *arguments = argument;
    pid_t child;
    int status;
    return posix_spawn(&child, arguments[0], NULL, NULL, arguments, environment) ||
           waitpid(child, &status, 0) < 0 || status;
}

bool detached_run(char *const *arguments)
{
    return run_in_clone(spawn_and_wait, (void *)arguments) == 0;
}

struct departure {
    const char *path;
    const int *descriptors;
    int count;
};

/* The calls are bare, since the program's wrappers of them would act on its own memory. */
static bool arrange_descriptors(const struct departure *departure)
{
    long copies[MOST_GIVEN], end = FIRST_GIVEN + departure->count;
    for (int i = 0; i < departure->count; i++)
        copies[i] = syscall(SYS_fcntl, departure->descriptors[i], F_DUPFD, end);
    long null = syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR);
    for (long i = 0; i < FIRST_GIVEN; i++)
        if (i != null)
            syscall(SYS_dup3, null, i, 0);
    for (int i = 0; i < departure->count; i++)
        if (syscall(SYS_dup3, copies[i], FIRST_GIVEN + i, 0) < 0)
            return false;
    if (syscall(SYS_close_range, end, ~0U, 0) < 0)
        for (long limit = sysconf(_SC_OPEN_MAX); end < limit; end++)
            syscall(SYS_close, end);
    return true;
}

static int spawn_and_leave(void *argument)
{
    const struct departure *departure = argument;
    char *arguments[] = {(char *)departure->path, NULL};
    pid_t child;
    if (setsid() < 0 || !arrange_descriptors(departure))
        return errno;
    return posix_spawn(&child, departure->path, NULL, NULL, arguments, environment);
}

int detached_start(const char *path, const int *descriptors, size_t count)
{
    struct departure departure = {path, descriptors, (int)count};
    return count > MOST_GIVEN ? EINVAL : run_in_clone(spawn_and_leave, &departure);
}
