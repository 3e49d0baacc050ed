/* The lives of threads: their first call, forks and their end. */
#ifndef RUNTIME_CORE_THREADS_H
#define RUNTIME_CORE_THREADS_H

#include "runtime/core/worker.h"

/* Whether the calling thread has counters. */
bool threads_is_attached(void);

/* Whether it has those of a round that has ended. It gives them up when it next enters a region. */
bool threads_is_behind(void);

/* Gives them up now, so that the next round finds the counters free. */
void threads_leave_round(void);

#endif
