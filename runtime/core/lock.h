/* The one lock, for all that threads share. No start or stop of a known region takes it. */
#ifndef RUNTIME_CORE_LOCK_H
#define RUNTIME_CORE_LOCK_H

#include <stdbool.h>

/*
 * False if the calling thread has it already: a signal handler, or a wrapper of a function that
 * the runtime calls, has come back in. Until lock_release(), which restores errno, the thread
 * cannot be cancelled.
 */
bool lock_take(void);
void lock_release(void);

#endif
