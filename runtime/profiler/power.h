/* The sockets' mean power between two readings, from the kernel's powercap files. */
#ifndef RUNTIME_PROFILER_POWER_H
#define RUNTIME_PROFILER_POWER_H

#include "runtime/core/tree.h"

/* The first reading gives no event. The thread is held and shielded, on a large stack. */
void power_read(struct thread *thread);

#endif
