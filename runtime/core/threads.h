/* The lives of threads: their first call, forks and their end. */
#ifndef RUNTIME_CORE_THREADS_H
#define RUNTIME_CORE_THREADS_H

#include "runtime/core/worker.h"

/* Whether the calling thread has counters. */
bool threads_is_attached(void);

#endif
