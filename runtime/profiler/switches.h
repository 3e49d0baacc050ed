/* What turns measuring off while the program runs: TAU.h's switches and groups, and SIGUSR2. */
#ifndef RUNTIME_PROFILER_SWITCHES_H
#define RUNTIME_PROFILER_SWITCHES_H

#include "profile/api/TAU.h"

#include <stdbool.h>

/* Whether a timer of this group may start now. */
bool switches_admit(TauGroup_t group);

/* Turns all measuring off or on, and says whether it is on. Safe in a signal handler. */
bool switches_toggle(void);

#endif
