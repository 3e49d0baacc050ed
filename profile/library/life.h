/* The start and the end of libTAU in a process. */
#ifndef PROFILE_LIBRARY_LIFE_H
#define PROFILE_LIBRARY_LIFE_H

#include <stdbool.h>

/*
 * Starts measuring unless that has been tried, and says whether the process is measured. libTAU
 * does so when it is loaded, but another library's constructor may call it earlier.
 */
bool life_start(void);

/* Once, after that: starts the sampler, and tells the tracer of the counters. */
void life_start_observers(void);

#endif
