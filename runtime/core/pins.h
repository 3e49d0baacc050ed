/* Which CPU a measured thread is pinned to, and the pinning that markers do under -C. */
#ifndef RUNTIME_CORE_PINS_H
#define RUNTIME_CORE_PINS_H

#include "runtime/core/worker.h"

#include <sys/types.h>

/* LIVE_NONE unless it has just one. Thread 0 is the caller. */
int pins_cpu(pid_t thread);

/* Notes the thread's CPU, if the worker had none so far. It needs the lock. */
void pins_note_late(struct worker *worker, pid_t thread);

/* Looks again whether the caller, if it was not pinned, is pinned now, as OpenMP may do late. */
void pins_check(struct worker *worker);

/* Under -C, gives the main thread its CPU. */
void pins_place_main(void);

/* Under -C, pins the calling thread if it is not pinned yet. */
void pins_place_caller(void);

#endif
