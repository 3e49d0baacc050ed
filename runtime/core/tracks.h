/* A thread's counters for each -g group, and the switch from one group to the next. */
#ifndef RUNTIME_CORE_TRACKS_H
#define RUNTIME_CORE_TRACKS_H

#include "runtime/core/worker.h"

/* The thread's place among those that share a unit, in the order of the result's columns. */
uint64_t tracks_standing(const struct worker *worker);

/* Opens the group's counters without recording them yet. NULL after a failure. */
struct track *tracks_open(struct worker *worker, uint32_t group);

/* Needs the lock, and an empty stack. After a failure the thread keeps the group that it had. */
bool tracks_use(struct worker *worker, uint32_t group);

/* Has every thread go on to the next group when it next enters a region. */
void tracks_next_group(void);

/* Moves the held thread, with its open regions, to the process's active group. */
void tracks_follow(struct worker *worker);

/* `forked`: the counters are those of the parent. */
void tracks_close(struct worker *worker, bool forked);

#endif
