/*
 * Notices that the process has become a child. fork() says so; clone() and _Fork() run no handler,
 * but the kernel wipes the pages that ask for it.
 */
#ifndef RUNTIME_CORE_FORKS_H
#define RUNTIME_CORE_FORKS_H

#include <stdbool.h>
#include <stddef.h>

/* Call it once. A child runs `first` before the handlers of corescope_on_fork(). */
void forks_watch(void (*first)(void));

/* Runs the handlers of corescope_on_fork() if this is a child that has not done so yet. */
void forks_notice(void);

/* Zeroed memory. The byte before it reads as 0 again in each child. NULL if memory is short. */
void *forks_map_behind_wiped(size_t size);
void forks_unmap(void *memory, size_t size);

#endif
