#include "launch/child.h"

#include "base/clock.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { ORPHAN_GRACE_NANOSECONDS = NANOSECONDS_PER_SECOND };

static bool is_ignored(int signal)
{
    struct sigaction action;
    return sigaction(signal, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void watch_signals(struct child *child)
{
    sigemptyset(&child->watched);
    sigaddset(&child->watched, SIGCHLD);
    /*
     * An ignored signal stays ignored, as nohup wants. SIGINT is the exception, because a shell
     * ignores it for every background command without being asked to.
     */
    for (const int *signal = CHILD_SIGNALS; *signal; signal++)
        if (*signal == SIGINT || !is_ignored(*signal))
            sigaddset(&child->watched, *signal);
    sigprocmask(SIG_BLOCK, &child->watched, &child->former_mask);
    /* If SIGCHLD were ignored, the exit status would be lost. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &child->former_sigchld);
}

static void restore_signals(const struct child *child)
{
    sigaction(SIGCHLD, &child->former_sigchld, NULL);
    sigprocmask(SIG_SETMASK, &child->former_mask, NULL);
}

/* The next watched signal, or -1 at the deadline. */
static int next_signal(const struct child *child, uint64_t deadline, siginfo_t *info)
{
    int signal;
    do {
        uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC),
                 left = deadline > now ? deadline - now : 0;
        struct timespec timeout = {(time_t)(left / NANOSECONDS_PER_SECOND),
                                   (long)(left % NANOSECONDS_PER_SECOND)};
        signal =
            sigtimedwait(&child->watched, info, deadline == CHILD_NO_DEADLINE ? NULL : &timeout);
    } while (signal < 0 && errno == EINTR);
    return signal;
}

/* The gate carries one byte to the child, and back either an error or, by closing, success. */
static _Noreturn void run_when_released(const struct child *child, const struct launch *launch,
                                        int gate, pid_t parent)
{
    struct error err;
    char released;
    prctl(PR_SET_PDEATHSIG, launch->orphan_signal);
    /* The parent may have sent the byte and been killed before the line above. */
    if (getppid() == parent && recv(gate, &released, 1, 0) == 1) {
        restore_signals(child);
        launch_exec(launch, &err);
        send(gate, &err, sizeof err, MSG_NOSIGNAL);
    }
    _exit(EXIT_FAILURE);
}

int child_start(struct child *child, const struct launch *launch, struct error *err)
{
    int gate[2];
    *child = (struct child){.started = true, .gate = -1};
    watch_signals(child);
    if (!launch)
        return 0;
    int cause = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) < 0 ? errno : 0;
    if (!cause) {
        pid_t parent = getpid();
        child->pid = fork();
        if (child->pid == 0) {
            close(gate[0]);
            run_when_released(child, launch, gate[1], parent);
        }
        cause = child->pid < 0 ? errno : 0;
        child->gate = gate[0];
        close(gate[1]);
    }
    if (!cause)
        return 0;
    child_finish(child);
    return error_set(err, "cannot start a process: %s", strerror(cause));
}

static void close_gate(struct child *child)
{
    if (child->gate >= 0)
        close(child->gate);
    child->gate = -1;
}

int child_release(struct child *child, struct error *err)
{
    if (child->gate < 0)
        return 0;
    send(child->gate, "", 1, MSG_NOSIGNAL);
    bool failed = recv(child->gate, err, sizeof *err, MSG_WAITALL) == sizeof *err;
    close_gate(child);
    return failed ? -1 : 0;
}

static bool reap(struct child *child, int options)
{
    int status;
    if (child->pid <= 0 || wait4(child->pid, &status, options, &child->usage) != child->pid)
        return false;
    child->killed_by = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->status = launch_shell_status(status);
    child->ended = true;
    return true;
}

static void list_children(struct strlist *pids)
{
    char pid[16];
    FILE *file = fopen("/proc/thread-self/children", "re");
    if (!file)
        return;
    while (fscanf(file, "%15s", pid) == 1)
        strlist_add(pids, pid);
    fclose(file);
}

/* Signals each newly adopted process, reaps those that have ended, and counts them all. */
static size_t signal_orphans(const struct child *child, int signal, struct strlist *signalled)
{
    struct strlist pids = {0};
    size_t count = 0;
    list_children(&pids);
    for (size_t i = 0; i < pids.count; i++) {
        pid_t pid = (pid_t)strtol(pids.items[i], NULL, 10);
        if (strlist_find(&child->other_children, pids.items[i]) >= 0 || waitpid(pid, NULL, WNOHANG))
            continue;
        if (strlist_find(signalled, pids.items[i]) < 0) {
            strlist_add(signalled, pids.items[i]);
            kill(pid, signal);
        }
        count++;
    }
    strlist_clear(&pids);
    return count;
}

/* A shell script that is ended by a signal leaves its running command behind. */
static void end_orphans(const struct child *child)
{
    struct strlist signalled = {0};
    siginfo_t info;
    uint64_t deadline = clock_nanoseconds(CLOCK_MONOTONIC) + ORPHAN_GRACE_NANOSECONDS;
    while (signal_orphans(child, SIGTERM, &signalled) && next_signal(child, deadline, &info) > 0)
        continue;
    strlist_clear(&signalled);
}

/* From the first interruption on, this process adopts what the child leaves behind. */
static void note_interruption(struct child *child, int signal)
{
    if (child->pid > 0 && !child->interrupted_by) {
        list_children(&child->other_children);
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    }
    child->interrupted_by = signal;
    child->ended |= child->pid <= 0;
}

static void interrupt(struct child *child, int signal)
{
    note_interruption(child, signal);
    if (!child->ended)
        kill(child->pid, signal == SIGINT && is_ignored(SIGINT) ? SIGTERM : signal);
}

static void pass_on(struct child *child, const siginfo_t *info)
{
    int signal = info->si_signo;
    if (signal == SIGUSR1 || signal == SIGUSR2) {
        if (child->pid > 0)
            kill(child->pid, signal);
    } else if (info->si_code != SI_KERNEL || signal == SIGHUP) {
        interrupt(child, signal);
    } else if (!is_ignored(signal)) {
        /* A key on the terminal has reached the child too; a second signal could abort it. */
        note_interruption(child, signal);
    }
}

void child_wake_on(struct child *child, int signal)
{
    child->wake_signal = signal;
    sigaddset(&child->watched, signal);
    sigprocmask(SIG_BLOCK, &child->watched, NULL);
}

bool child_wait(struct child *child, uint64_t deadline)
{
    siginfo_t info;
    while (!child->ended) {
        int signal = next_signal(child, deadline, &info);
        child->was_woken |= signal == child->wake_signal;
        if (signal < 0 || signal == child->wake_signal)
            return false;
        if (signal != SIGCHLD)
            pass_on(child, &info);
        else if (reap(child, WNOHANG) && child->interrupted_by)
            end_orphans(child);
    }
    return true;
}

void child_finish(struct child *child)
{
    siginfo_t info;
    if (!child->started)
        return;
    close_gate(child);
    if (child->pid > 0 && !child->ended) {
        kill(child->pid, SIGKILL);
        reap(child, 0);
    }
    /* The command has ended, so a late signal has nothing left to stop. */
    for (int signal; (signal = next_signal(child, 0, &info)) > 0;)
        if (signal != SIGCHLD && signal != SIGUSR1 && signal != SIGUSR2 &&
            signal != child->wake_signal)
            child->interrupted_by = signal;
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    restore_signals(child);
    strlist_clear(&child->other_children);
    child->started = false;
}
