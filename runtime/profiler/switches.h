/* What turns measuring off while the program runs: TAU.h's switches and groups, and SIGUSR2. */
#ifndef RUNTIME_PROFILER_SWITCHES_H
#define RUNTIME_PROFILER_SWITCHES_H

#include <stdbool.h>

/* Whether a timer of this group may start now. */
bool switches_admit(unsigned long group);

void switches_set_all(bool on);
void switches_set_groups(unsigned long mask, bool on);

/* Turns all measuring off or on, and says whether it is on. Safe in a signal handler. */
bool switches_toggle(void);

#endif
