/* The profiler's start in a process, and the process's place in its run. */
#ifndef RUNTIME_PROFILER_PROCESS_H
#define RUNTIME_PROFILER_PROCESS_H

#include "launch/roster.h"
#include "runtime/profiler/settings.h"

/* Joins a run and makes the record. Call it once, shielded. What the settings name must live on. */
int profiler_begin(const struct profiler_settings *settings, struct error *err);

const struct roster *profiler_roster(void);

/*
 * Ends all timers, and returns the record's path. NULL if the process is not measured, has ended
 * already, or has no record.
 */
const char *profiler_end(enum live_ending ending, int exit_status);

#endif
