/*
 * Timers and events for a thread that the program names by number. The caller's own number, or
 * TASKS_CALLER, means the caller. Any other that no running thread has is a task, made if need be.
 */
#ifndef RUNTIME_PROFILER_TASKS_H
#define RUNTIME_PROFILER_TASKS_H

#include "runtime/core/private.h"

enum { TASKS_CALLER = -1 };

/* Returns the new task's number, or TASKS_CALLER in a process that is not measured. */
int tasks_create(void);

/* A task's timers are never throttled. */
void tasks_enter(int number, struct region *timer);
void tasks_leave(int number, struct region *timer);

void tasks_trigger(int number, struct region *event, double value, bool with_context);

/* See corescope_correct(). */
void tasks_correct(int number, struct region *timer, struct live_difference difference);

void tasks_renumber_caller(int number);

#endif
