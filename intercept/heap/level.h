/* What libTAU asks the library of tau_exec -memory, if that is loaded. */
#ifndef INTERCEPT_HEAP_LEVEL_H
#define INTERCEPT_HEAP_LEVEL_H

#include "runtime/core/private.h"

/* False if another malloc() precedes the wrapper, as the program's own does: none is counted. */
EXPORTED bool profiler_heap_is_wrapped(void);

/* What the program has allocated and not freed. */
EXPORTED size_t profiler_heap_bytes(void);

#endif
