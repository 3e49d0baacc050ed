/* The start and the end of the profiler in a process. profiler.h has what wrappers may ask. */
#ifndef RUNTIME_PROFILER_PROCESS_H
#define RUNTIME_PROFILER_PROCESS_H

#include "runtime/profiler/settings.h"

/*
 * Makes the record, and takes the signals. `context` tells this process's files from those of
 * others of the rank. Call it once, shielded. What the settings point to must live on.
 */
int profiler_begin(const struct profiler_settings *settings, int context, struct error *err);

/* Makes the caller thread 0, and reads the gauges a first time. Call it unshielded. */
void profiler_enter_root(void);

/* 0 for the first process of a rank. */
int profiler_context(void);

/* Ends all timers. Returns the record's path, or NULL if the process has none. */
const char *profiler_end(void);

#endif
