/* How likwid-analyze makes itself known to the program that it runs. */
#ifndef LAUNCH_ANALYST_H
#define LAUNCH_ANALYST_H

#include <signal.h>

/* Its process number. */
#define ANALYST_VARIABLE "CORESCOPE_ANALYST"

/* Tells it that the program's start-up is over. Any other process ignores this by default. */
#define ANALYST_SIGNAL SIGURG

#endif
