/* For the calls of TAU.h that write or query the profile while the program runs. */
#ifndef PROFILE_LIBRARY_WRITING_H
#define PROFILE_LIBRARY_WRITING_H

#include "profile/output/publish.h"

typedef int profile_action(struct profile *profile, const void *argument, struct error *err);

void writing_start(void);

/*
 * Runs the action, shielded and in one thread at a time, on the totals so far, and prints any
 * error. False after an error, and in a process that is not measured.
 */
bool writing_with_profile(profile_action *action, const void *argument);

/* Where this process writes. Only for an action. */
struct profile_folder writing_folder(void);

#endif
