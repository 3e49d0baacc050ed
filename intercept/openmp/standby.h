/* Under --functions, the profiler is preloaded into every process, in case it uses OpenMP. */
#ifndef INTERCEPT_OPENMP_STANDBY_H
#define INTERCEPT_OPENMP_STANDBY_H

#include "runtime/core/private.h"

/* Whether nothing that is loaded so far has a use for the profiler, as in a shell. */
EXPORTED bool profiler_stands_by(void);

#endif
