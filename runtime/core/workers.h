/* The process's measured threads, and their numbers. All of it needs the lock. */
#ifndef RUNTIME_CORE_WORKERS_H
#define RUNTIME_CORE_WORKERS_H

#include "runtime/core/worker.h"

/* The others follow by `next`. */
struct worker *workers_first(void);

void workers_add(struct worker *worker);
void workers_remove(struct worker *worker);

/* The calling thread's. The main thread has 0, and the others count up as they first ask. */
int workers_own_number(void);

/* Keeps later threads from getting this number; or, for LIVE_NONE, the next. Returns it. */
int workers_claim_number(int number);

/* For a forked child, which has none of its parent's threads. */
void workers_forget(void);

#endif
