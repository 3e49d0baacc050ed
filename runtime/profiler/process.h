/* What the rest of libTAU needs to know of the measured process. */
#ifndef RUNTIME_PROFILER_PROCESS_H
#define RUNTIME_PROFILER_PROCESS_H

#include "profile/output/profile.h"
#include "runtime/profiler/settings.h"

/* PROFILEDIR, as an absolute path. */
const char *process_directory(void);

const struct settings *process_settings(void);

typedef int profile_action(struct profile *profile, const void *argument, struct error *err);

/*
 * Runs the action, shielded and in one thread at a time, on the totals so far, and prints any
 * error. False after an error, and in a process that is not measured.
 */
bool process_with_profile(profile_action *action, const void *argument);

/* Adds the thread's totals to its file of snapshots. Only for an action. */
int process_add_snapshot(const struct profile *profile, const struct result_place *place,
                         const char *label, struct error *err);

#endif
