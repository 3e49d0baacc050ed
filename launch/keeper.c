#include "launch/keeper.h"

#include "launch/child.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

/*
 * A rank ends with its launcher, which may be killed before it has ended the ranks. The signal also
 * comes when only the launcher's thread that forked has ended.
 */
#define PARENT_SIGNAL SIGRTMIN

int keeper_run(int (*work)(void *context), void *context, int orphan_signal,
               struct outcome *outcome, struct error *err)
{
    sigset_t watched, former;
    sigemptyset(&watched);
    for (const int *number = CHILD_SIGNALS; *number; number++)
        sigaddset(&watched, *number);
    sigaddset(&watched, SIGCHLD);
    sigaddset(&watched, PARENT_SIGNAL);
    sigprocmask(SIG_BLOCK, &watched, &former);
    signal(SIGCHLD, SIG_DFL);
    pid_t launcher = getppid();
    prctl(PR_SET_PDEATHSIG, PARENT_SIGNAL);

    pid_t keeper = getpid(), child = fork();
    if (child < 0)
        return error_system(err, errno, "cannot start a process");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, orphan_signal);
        sigprocmask(SIG_SETMASK, &former, NULL);
        _exit(getppid() == keeper ? work(context) : EXIT_FAILURE);
    }

    int status = 0;
    *outcome = (struct outcome){0};
    for (;;) {
        int number = sigwaitinfo(&watched, NULL);
        if (number == SIGCHLD && waitpid(child, &status, WNOHANG) == child)
            break;
        /* Launchers signal the whole process group, and a program may count its SIGUSR1s. */
        if (number < 0 || number == SIGCHLD || number == SIGUSR1 || number == SIGUSR2 ||
            (number == PARENT_SIGNAL && getppid() == launcher))
            continue;
        outcome->interrupted = true;
        kill(child, number == PARENT_SIGNAL ? SIGTERM : number);
    }
    outcome->status = launch_shell_status(status);
    return 0;
}

void keeper_die_of(int number)
{
    if (number == SIGSTOP || number == SIGTSTP || number == SIGTTIN || number == SIGTTOU)
        return;
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}
