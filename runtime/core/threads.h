/* The lives of threads: their first call, group switches, forks and their end. */
#ifndef RUNTIME_CORE_THREADS_H
#define RUNTIME_CORE_THREADS_H

#include "runtime/core/worker.h"

/* Whether the calling thread has counters. */
bool threads_is_attached(void);

/* Under -C, gives the main thread its CPU. */
void threads_pin_main(void);

/* Under -C, pins the calling thread if it is not pinned yet. */
void threads_pin(void);

/* Looks again whether a thread that was not pinned is pinned now, as OpenMP may do late. */
void threads_check_pinning(struct worker *worker);

/* Has every thread go on to the next group when it next enters a region. */
void threads_next_group(void);

#endif
