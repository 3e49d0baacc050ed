/* Turns this process's record into a profile, while it runs and at its end. */
#ifndef PROFILE_LIBRARY_WRITING_H
#define PROFILE_LIBRARY_WRITING_H

#include "profile/output/profile.h"
#include "profile/settings/settings.h"

typedef int profile_action(struct profile *profile, const void *argument, struct error *err);

void writing_start(void);

/*
 * Runs the action, shielded and in one thread at a time, on the totals so far, and prints any
 * error. False after an error, and in a process that is not measured.
 */
bool writing_with_profile(profile_action *action, const void *argument);

/* Adds the thread's totals to its file of snapshots. Only for an action. */
int writing_add_snapshot(const struct profile *profile, const struct result_place *place,
                         const char *label, struct error *err);

/* Writes the final profile, and removes the record unless a launcher wants it. Call it shielded. */
void writing_conclude(const char *record, enum profile_format format);

#endif
