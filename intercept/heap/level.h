#ifndef INTERCEPT_HEAP_LEVEL_H
#define INTERCEPT_HEAP_LEVEL_H

#include "runtime/core/private.h"

/* What the program has allocated and not freed. Only the library of tau_exec -memory has this. */
EXPORTED size_t profiler_heap_bytes(void);

#endif
