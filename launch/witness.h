/* A process that outlives this one if it is killed, to say where its results are. */
#ifndef LAUNCH_WITNESS_H
#define LAUNCH_WITNESS_H

#include <stdbool.h>
#include <sys/types.h>

/* Starts zeroed, but for `stands_apart`. */
struct witness {
    pid_t pid;
    int lifeline;
    bool stands_apart; /* it has a session of its own, and of our files only stdout and stderr */
};

/* `report` runs in the witness. A run can do without one, so a failure to start it is ignored. */
void witness_start(struct witness *witness, void (*report)(const char *folder), const char *folder);

/* Ends it without a report. Takes one that was never started. */
void witness_dismiss(struct witness *witness);

#endif
