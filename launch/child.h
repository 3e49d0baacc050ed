/*
 * Runs a launch as a child process:
 *
 *     child_start(); open counters on child.pid; child_release();
 *     while (!child_wait(&child, deadline)) take a sample;
 *     print the results; child_finish();
 *
 * From child_start() to child_finish(), CHILD_SIGNALS do not end this process: child_wait() passes
 * them on. Other threads must keep them and SIGCHLD blocked. There is one such child at a time;
 * other children of the caller are left alone.
 */
#ifndef LAUNCH_CHILD_H
#define LAUNCH_CHILD_H

#include "launch/launch.h"

#include <signal.h>
#include <stdint.h>

#define CHILD_NO_DEADLINE UINT64_MAX

static const int CHILD_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, 0};

struct child {
    pid_t pid;
    bool ended;
    int status;          /* once ended: its exit status, or 128 + the signal that killed it */
    int killed_by;       /* that signal, or 0 */
    struct rusage usage; /* once ended: its own and that of the descendants it waited for */
    int interrupted_by;  /* the last signal that asked this process to end, or 0 */
    bool was_woken;

    /* Private. */
    bool started;
    int gate, wake_signal;
    sigset_t watched, former_mask;
    struct sigaction former_sigchld;
    struct strlist other_children;
};

/*
 * Forks a child that waits for child_release(), and does not outlive the calling thread.
 * With a NULL launch there is no process: it "ends", with status 0, at the first interruption.
 */
int child_start(struct child *child, const struct launch *launch, struct error *err);

/* Lets it run, and returns once the command has been executed. See launch_failure_status(). */
int child_release(struct child *child, struct error *err);

/*
 * Returns true when it has ended, and false at the deadline, in nanoseconds of CLOCK_MONOTONIC.
 * After an interruption, the processes that it leaves behind get SIGTERM.
 */
bool child_wait(struct child *child, uint64_t deadline);

/* From now on, this signal too makes child_wait() return false, and sets `was_woken`. */
void child_wake_on(struct child *child, int signal);

/* Kills it if it has not ended, and lets signals act again. Takes a zeroed or finished child. */
void child_finish(struct child *child);

#endif
