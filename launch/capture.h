/* Runs a command for its output. */
#ifndef LAUNCH_CAPTURE_H
#define LAUNCH_CAPTURE_H

#include "launch/child.h"

#include <stdio.h>

enum { CAPTURE_TIMED_OUT = -1, CAPTURE_ANSWER_SIZE = 4096 };

/*
 * Runs the launch without input, and returns what it wrote to stdout and, with `errors_too`, to
 * stderr. Close that stream. `child` tells how it ended.
 * Unless `seconds` is 0, it is ended after that long, and its status is CAPTURE_TIMED_OUT.
 */
FILE *capture_output(struct launch *launch, bool errors_too, long seconds, struct child *child,
                     struct error *err);

/* The start of what a command writes, or "". Returns its exit status, or -1 if it cannot run. */
int capture_answer(char answer[static CAPTURE_ANSWER_SIZE], char *const *argv, bool errors_too);

/* Adds the lines that a command writes to stdout and stderr, however it ends. */
int capture_lines(struct strlist *lines, char *const *argv, struct error *err);

#endif
