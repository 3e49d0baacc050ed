/*
 * The process that the launcher sees as a rank. It runs the rank's work in a child, and so learns
 * whether that failed by itself: launchers mix those statuses up with the ones of ranks they kill.
 */
#ifndef LAUNCH_KEEPER_H
#define LAUNCH_KEEPER_H

#include "base/error.h"

#include <stdbool.h>

struct outcome {
    int status;       /* as a shell gives it */
    bool interrupted; /* the launcher, or a user, had asked the rank to end */
};

/*
 * Runs `work` in a child, which exits with its result and gets `orphan_signal` if this process is
 * killed. The signals that end a job stay blocked afterwards.
 */
int keeper_run(int (*work)(void *context), void *context, int orphan_signal,
               struct outcome *outcome, struct error *err);

/*
 * Shows the launcher the signal that ended the program, without a second core file: Hydra ends the
 * other ranks only then. Returns if that signal ends no process.
 */
void keeper_die_of(int number);

#endif
