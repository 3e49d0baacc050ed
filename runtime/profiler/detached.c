#include "runtime/profiler/detached.h"

#include "base/array.h"
#include "base/kernel.h"
#include "base/secrets.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_SIZE = 256 << 10, FIRST_GIVEN = 3, MOST_GIVEN = 4 };

/* Nothing may be preloaded into them. */
static const char *const PASSED_ON[] = {"LD_LIBRARY_PATH", "HOME", "CORESCOPE_SYSROOT",
                                        SECRETS_VARIABLE};
static char *environment[ARRAY_LENGTH(PASSED_ON) + 1];

/*
 * An orphan becomes a child of PID 1, or of the nearest ancestor that has asked for orphans. Where
 * that is the measured program, a clone stays as the parent of ours: wait() does not see clones.
 */
static bool avoids_orphans;
static pid_t guardian;

static void note_adoption(void)
{
    int adopts = 0;
    prctl(PR_GET_CHILD_SUBREAPER, &adopts);
    if (adopts || getpid() == 1 || getppid() == 1)
        avoids_orphans = true;
}

void detached_prepare(void)
{
    static bool is_prepared;
    if (is_prepared)
        return;
    is_prepared = true;
    /* A clone that is there already is the guardian from before exec(). */
    avoids_orphans = waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT | __WCLONE) == 0;
    pthread_atfork(note_adoption, NULL, NULL);
    char **next = environment;
    for (size_t i = 0; i < ARRAY_LENGTH(PASSED_ON); i++) {
        const char *value = getenv(PASSED_ON[i]);
        if (value && asprintf(next, "%s=%s", PASSED_ON[i], value) >= 0)
            next++;
    }
    *next = NULL;
}

/* The C library's clone(), past a sanitizer's, which would take the child for one of fork(). */
int __clone(int (*function)(void *), void *stack, int flags, void *argument, ...);

struct departure {
    char *const *arguments;
    const int *descriptors;
    int count;
    volatile pid_t *started; /* gets the program's number, if not NULL */
    long waiter;             /* the clone that the program must not outlive, or 0 */
    char *stack;
    volatile int failure; /* of execve() */
    volatile int is_busy; /* a guardian still uses this struct */
};

/* These run in the program's memory. The calls are bare, since its wrappers would act on that. */
#define BARE __attribute__((no_sanitize("address", "thread")))

BARE static int become_program(void *argument)
{
    struct departure *departure = argument;
    /* A writer that nobody waits for could put its files over those of a later one. */
    if (departure->waiter) {
        syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
        if (syscall(SYS_getppid) != departure->waiter)
            return EINTR;
    }
    syscall(SYS_execve, *departure->arguments, departure->arguments, environment);
    return departure->failure = errno;
}

BARE static pid_t spawn(struct departure *departure)
{
    pid_t child = __clone(become_program, departure->stack + STACK_SIZE / 2,
                          CLONE_VM | CLONE_VFORK | SIGCHLD, departure);
    if (departure->started)
        *departure->started = child;
    return child;
}

/*
 * The exit status of `function` in a clone that has no exit signal, and runs no handler. It has to
 * stand between, because execve() gives a process that signal back.
 */
static int run_in_clone(int (*function)(void *), struct departure departure)
{
    int status;
    sigset_t all, former;
    departure.stack =
        mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (departure.stack == MAP_FAILED)
        return errno;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    pid_t child =
        __clone(function, departure.stack + STACK_SIZE, CLONE_VM | CLONE_VFORK, &departure);
    if (child < 0 || syscall(SYS_wait4, child, &status, __WCLONE, NULL) < 0)
        status = errno;
    else
        status = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    munmap(departure.stack, STACK_SIZE);
    return status;
}

/* If the program ignores SIGCHLD, the kernel would keep no status for us. */
BARE static void keep_statuses(void)
{
    static const unsigned long default_action[8];
    syscall(SYS_rt_sigaction, SIGCHLD, default_action, NULL, _NSIG / CHAR_BIT);
}

enum { WRITER_DESCRIPTORS = 64 };

BARE static int spawn_and_wait(void *argument)
{
    keep_statuses();
    /* The program may have used up its descriptors. */
    if (syscall(KERNEL_CLOSE_RANGE, FIRST_GIVEN, ~0U, 0) < 0)
        for (long fd = FIRST_GIVEN; fd < FIRST_GIVEN + WRITER_DESCRIPTORS; fd++)
            syscall(SYS_close, fd);
    long program = syscall(SYS_openat, AT_FDCWD, "/proc/self/exe", O_RDONLY);
    if (program != FIRST_GIVEN)
        syscall(SYS_dup3, program, FIRST_GIVEN, 0);
    int status;
    ((struct departure *)argument)->waiter = syscall(SYS_getpid);
    pid_t child = spawn(argument);
    if (child < 0 || syscall(SYS_wait4, child, &status, 0, NULL) < 0)
        return errno;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
}

int detached_run(char *const *arguments)
{
    return run_in_clone(spawn_and_wait, (struct departure){arguments});
}

BARE static bool arrange_descriptors(const struct departure *departure)
{
    long copies[MOST_GIVEN], end = FIRST_GIVEN + departure->count;
    for (int i = 0; i < departure->count; i++)
        if ((copies[i] = syscall(SYS_fcntl, departure->descriptors[i], F_DUPFD, end)) < 0)
            return false;
    long null = syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR);
    for (long i = 0; i < FIRST_GIVEN; i++)
        if (i != null)
            syscall(SYS_dup3, null, i, 0);
    for (int i = 0; i < departure->count; i++)
        if (syscall(SYS_dup3, copies[i], FIRST_GIVEN + i, 0) < 0)
            return false;
    if (syscall(KERNEL_CLOSE_RANGE, end, ~0U, 0) < 0)
        for (long limit = sysconf(_SC_OPEN_MAX); end < limit; end++)
            syscall(SYS_close, end);
    return true;
}

BARE static int spawn_and_leave(void *argument)
{
    struct departure *departure = argument;
    if (syscall(SYS_setsid) < 0 || !arrange_descriptors(departure) || spawn(departure) < 0)
        return errno;
    return departure->failure;
}

/* It shares the thread's errno, so once the thread goes on, no call here may fail. */
BARE static int spawn_and_guard(void *argument)
{
    struct departure *departure = argument;
    long end = FIRST_GIVEN + departure->count;
    keep_statuses();
    syscall(SYS_prctl, PR_SET_NAME, "tau_guardian");
    pid_t child =
        syscall(SYS_setsid) < 0 || !arrange_descriptors(departure) ? -1 : spawn(departure);
    if (child < 0)
        departure->failure = errno;
    while (end-- > 0)
        syscall(SYS_close, end);
    departure->is_busy = false;
    syscall(SYS_futex, &departure->is_busy, FUTEX_WAKE, 1, NULL, NULL, 0);
    if (child > 0)
        syscall(SYS_wait4, child, NULL, 0, NULL);
    return 0;
}

/* The guardian's stack stays mapped. */
static int start_guarded(struct departure departure)
{
    sigset_t all, former;
    departure.is_busy = true;
    departure.stack =
        mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (departure.stack == MAP_FAILED)
        return errno;
    madvise(departure.stack, STACK_SIZE, MADV_DONTFORK);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    guardian = __clone(spawn_and_guard, departure.stack + STACK_SIZE, CLONE_VM, &departure);
    int failure = guardian < 0 ? errno : 0;
    while (!failure && departure.is_busy) {
        if (syscall(SYS_wait4, guardian, NULL, __WCLONE | WNOHANG, NULL) != 0)
            failure = EINTR;
        else
            syscall(SYS_futex, &departure.is_busy, FUTEX_WAIT, true, &(struct timespec){1}, NULL,
                    0);
    }
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    return failure ? failure : departure.failure;
}

bool detached_would_be_init(void)
{
    static const char path[] = "/proc/self/ns/pid_for_children";
    struct stat own, childrens;
    /* Older kernels do not show a namespace that has no process yet. */
    return lstat(path, &childrens) == 0 && stat("/proc/self/ns/pid", &own) == 0 &&
           (stat(path, &childrens) < 0 || childrens.st_ino != own.st_ino);
}

int detached_start(const char *path, const int *descriptors, size_t count, pid_t *started)
{
    struct departure departure = {(char *[]){(char *)path, NULL}, descriptors, (int)count};
    departure.started = started;
    guardian = 0;
    if (count > MOST_GIVEN || detached_would_be_init())
        return EINVAL;
    note_adoption();
    return avoids_orphans ? start_guarded(departure) : run_in_clone(spawn_and_leave, departure);
}

void detached_collect(void)
{
    enum { MOST_PAUSES = 4000, PAUSE_MICROSECONDS = 500 };
    for (int i = 0; guardian > 0 && i < MOST_PAUSES &&
                    syscall(SYS_wait4, guardian, NULL, __WCLONE | WNOHANG, NULL) == 0;
         i++)
        usleep(PAUSE_MICROSECONDS);
    /* Those from before exec(). */
    while (guardian > 0 && syscall(SYS_wait4, -1, NULL, __WCLONE | WNOHANG, NULL) > 0)
        continue;
}
