/* The one lock, for all that threads share. No start or stop of a known region takes it. */
#ifndef RUNTIME_CORE_LOCK_H
#define RUNTIME_CORE_LOCK_H

#include <stdbool.h>

/*
 * False if the calling thread has it already: a wrapper of a function that the runtime calls has
 * come back in. Until lock_release(), which restores errno, the thread cannot be cancelled and gets
 * no signal, so no handler can jump away with the lock.
 */
bool lock_take(void);
void lock_release(void);

/*
 * While this is on, the calling thread waits only briefly, and then lock_take() is false. That is
 * for a signal handler, since the lock's holder may be waiting for what the handler interrupted.
 */
void lock_set_impatient(bool impatient);

/* In a child process, where the thread that had the lock may be gone. */
void lock_renew(void);

#endif
