/* A stretch of our own work that nothing interrupts, and that the program does not notice. */
#ifndef RUNTIME_CORE_QUIET_H
#define RUNTIME_CORE_QUIET_H

#include <errno.h>
#include <pthread.h>
#include <signal.h>

struct quiet {
    sigset_t former_mask;
    int former_errno, former_cancel_state;
};

/* Holds off cancellation and all signals but those of a fault. */
static inline void quiet_begin(struct quiet *quiet)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    sigset_t blocked;
    quiet->former_errno = errno;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &quiet->former_mask);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &quiet->former_cancel_state);
}

static inline void quiet_end(const struct quiet *quiet)
{
    pthread_setcancelstate(quiet->former_cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &quiet->former_mask, NULL);
    errno = quiet->former_errno;
}

#endif
