/* Puts the profiler's start off until profiler_start(). */
#ifndef RUNTIME_PROFILER_DEFERRAL_H
#define RUNTIME_PROFILER_DEFERRAL_H

#include <stdbool.h>

void deferral_set(void (*start)(void));
bool deferral_is_pending(void);

#endif
