/* What /proc tells about the threads of a process. `folder` is the process's own there. */
#ifndef SAMPLING_TASKS_H
#define SAMPLING_TASKS_H

#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* /proc may be that of another PID namespace, where a thread has another number: its `name`. */
struct listed_task {
    pid_t tid, name;
};

/* Returns how many there are. Free the list. */
long tasks_list(struct listed_task **list, const char *folder, struct error *err);

/* 0 if the process has no such thread. */
pid_t tasks_name(const char *folder, pid_t pid, pid_t tid);

/* Nanoseconds since the thread's birth. */
struct thread_times {
    uint64_t read_at;   /* of CLOCK_MONOTONIC */
    uint64_t running;   /* on a CPU */
    uint64_t in_kernel; /* a part of that, as the scheduler's ticks have found it */
    uint64_t waiting;   /* for a CPU */
};

/* `thread` is a thread's folder. False if it has ended, or the kernel does not tell. */
bool tasks_read_times(const char *thread, struct thread_times *times);

#endif
