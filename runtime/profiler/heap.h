#ifndef RUNTIME_PROFILER_HEAP_H
#define RUNTIME_PROFILER_HEAP_H

#include "runtime/core/private.h"

/* What the program has allocated: by the count of tau_exec -memory, or else by the C library's. */
double heap_kilobytes(void);

/* Takes that level at each start and stop of a timer. */
corescope_observer *heap_observer(void);

#endif
