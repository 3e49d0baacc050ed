/* The process's memory and the machine's load and power, as user events. */
#ifndef RUNTIME_PROFILER_GAUGES_H
#define RUNTIME_PROFILER_GAUGES_H

#include "runtime/core/tree.h"
#include "runtime/profiler/settings.h"

/* Reads the gauges that the settings ask for, now and then periodically. */
void gauges_start(void);

/* Reads one now, and perhaps periodically from now on. */
void gauges_read(enum gauge gauge, bool periodically);

/* One that is off is not read at all. */
void gauges_switch(enum gauge gauge, bool on);

void gauges_set_interval(double seconds);

/* Reads the periodic ones if their interval has passed. The thread is held. */
void gauges_read_due(struct thread *thread);

/* Reads them a last time. */
void gauges_finish(void);

#endif
