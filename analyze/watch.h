/* Looks at the threads of a command and of its descendants now and then, through /proc. */
#ifndef ANALYZE_WATCH_H
#define ANALYZE_WATCH_H

#include "base/keyset.h"
#include "launch/child.h"
#include "topology/cpulist.h"

struct thread_counts {
    uint64_t ticks, kernel_ticks, faults, migrations;
};

/* Starts zeroed. */
struct watch {
    struct keyset tids; /* numbers `threads` */
    struct thread_counts *threads;
    size_t thread_count;
    struct thread_counts all, of_start_up;
    bool knows_migrations;
    struct cpulist busy_cpus; /* that threads were allowed while they ran */
    uint64_t due;             /* the next look, in nanoseconds of CLOCK_MONOTONIC */
};

void watch_look(struct watch *watch, pid_t command);

/* What has been seen so far is left out. */
void watch_end_start_up(struct watch *watch);

/* Once the command has ended: adds the keys and values of result/usage.h. */
void watch_describe(const struct watch *watch, const struct child *command,
                    struct strlist *metadata);

void watch_clear(struct watch *watch);

#endif
