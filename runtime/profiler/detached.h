/* Starts our own programs so that the measured one, its SIGCHLD handler and wait() see nothing. */
#ifndef RUNTIME_PROFILER_DETACHED_H
#define RUNTIME_PROFILER_DETACHED_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Notes what finds their libraries, before the program can change its environment. */
void detached_prepare(void);

/*
 * Runs the program `arguments[0]` to its end, with all signals blocked and this process's own file
 * as descriptor 3. Returns its exit status, or an errno value. Safe in a handler.
 */
int detached_run(char *const *arguments);

/*
 * Leaves a program running in a session of its own. It has only the given descriptors, as 3, 4...
 * and /dev/null. Returns 0 and its number in `started`, or an errno value. It must end when this
 * process does.
 */
int detached_start(const char *path, const int *descriptors, size_t count, pid_t *started);

/* After unshare(), the next child may be the first of a PID namespace, which would end with it. */
bool detached_would_be_init(void);

/* Once that program is ending, and this process too: leaves no orphan for an ancestor to find. */
void detached_collect(void);

#endif
