/*
 * Sampling without perf_event, inside the measured process: a timer on each thread's CPU clock
 * signals that thread, which leaves its registers and the top of its stack in a slot.
 *
 * Such a timer fires only as its thread returns to user mode, so it cuts no sleep or system call
 * short. exec() deletes it with its pending signal, and a forked child does not inherit it.
 */
#ifndef SAMPLING_CPU_TIMERS_H
#define SAMPLING_CPU_TIMERS_H

#include "sampling/channel.h"

/* Starts the timers of the threads that exist. The channel must stay mapped. */
int cpu_timers_start(struct channel *channel, struct error *err);

/* In a forked child, before its parent's channel is unmapped. */
void cpu_timers_forget(void);

/* The following do nothing unless timers were started. They may change errno. */

/* Gives the calling thread its timer, if it has none. */
void cpu_timers_join(bool is_newborn);
void cpu_timers_leave(void);

/* The C library sets its own handler when it first creates a thread. Call this after that. */
void cpu_timers_keep_signal(void);

#endif
