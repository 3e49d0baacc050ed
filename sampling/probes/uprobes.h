/* Sets a probe at each point, for a process that is about to execute the program. */
#ifndef SAMPLING_PROBES_UPROBES_H
#define SAMPLING_PROBES_UPROBES_H

#include "sampling/feed.h"
#include "sampling/probes/tracefs.h"

/*
 * The feed then has a sample for each probe that is passed, with the word at the top of the stack.
 * On older kernels it also has those of other processes that run the same files.
 */
int uprobes_open(struct feed *feed, struct trace_event *event, const struct probe_points *points,
                 const struct choice *choice, pid_t pid, struct error *err);

#endif
