/* Readings of the process's memory and the machine's load, as user events. */
#ifndef RUNTIME_PROFILER_READINGS_H
#define RUNTIME_PROFILER_READINGS_H

#include "runtime/core/tree.h"

/* Takes the readings that the environment asks for, now and then periodically. */
void readings_start(void);

/* Takes the periodic readings if their interval has passed. The thread is held. */
void readings_take_due(struct thread *thread);

/* Takes them a last time. */
void readings_finish(void);

#endif
