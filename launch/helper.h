/*
 * Starts a program that works for a tool, such as a compiler or gnuplot. Unlike launch/child.h, it
 * leaves this process's signals alone, so it also serves beside a child and in a user's process.
 */
#ifndef LAUNCH_HELPER_H
#define LAUNCH_HELPER_H

#include <stdbool.h>
#include <sys/types.h>

enum { HELPER_OURS = -1, HELPER_NOTHING = -2 };

/*
 * `streams` holds descriptors, or the values above, for its 0, 1 and 2; NULL means ours. The keys
 * of the terminal do not reach a `detached` one. Returns 0 or an errno.
 */
int helper_start(pid_t *pid, char *const *argv, const int *streams, bool detached);

/* The same with these variables in place of ours. */
int helper_start_with(pid_t *pid, char *const *argv, char *const *variables, const int *streams,
                      bool detached);

/* Its exit status as a shell gives it, or -1 with errno set. */
int helper_wait(pid_t pid);

#endif
