/* The keys that TAU puts in each profile, about the machine and the process. */
#ifndef PROFILE_LIBRARY_METADATA_H
#define PROFILE_LIBRARY_METADATA_H

#include "profile/settings/settings.h"

/* `makefile` is the value of TAU_MAKEFILE, or NULL. */
void metadata_add_standard(const char *makefile);
void metadata_add_ending(void);

/* How the process is measured, and how its profile is to be written. */
void metadata_add_settings(const struct tau_settings *settings);

#endif
