/*
 * Decides where the threads of this process go: docs/pinning.md. OpenMP runtimes bind their own
 * threads, by OMP_PLACES. All of these leave errno alone.
 */
#ifndef PIN_PRELOAD_PINNING_H
#define PIN_PRELOAD_PINNING_H

#include "pin/preload/mask.h"

#include <stdint.h>

/* Whether the process has a list, and is allowed all of it. If not, the others do nothing. */
bool pinning_is_active(void);

/* Places a new thread that has not yet run `routine`, and returns its CPU or SEVERAL_CPUS. */
int pinning_place(pthread_t thread, const pthread_attr_t *attributes, uintptr_t routine);

/* The new thread calls it with that result, so that its end is noticed. */
void pinning_thread_runs(int cpu);

/* An OpenMP runtime starts on this thread. It would drop the places outside the thread's mask. */
void pinning_openmp_starts(void);

/* Whether any thread may have been bound to one CPU, by us or by OpenMP. */
bool pinning_has_begun(void);

/* A new program is to inherit the whole list. Pass the result to pinning_resume() afterwards. */
int pinning_suspend(void);
void pinning_resume(int cpu);

#endif
