/* What the kernel reports about processes: their samples, threads and code. */
#ifndef SAMPLING_FEED_H
#define SAMPLING_FEED_H

#include "sampling/rings.h"
#include "sampling/spaces.h"
#include "symbols/unwind.h"

/* Whether samples can have registers and stacks on this architecture. */
#if defined(__x86_64__) || defined(__aarch64__)
#define FEED_HAS_REGISTERS 1
#else
#define FEED_HAS_REGISTERS 0
#endif

struct task {
    pid_t pid, tid;
};

/* The state is that of user mode, also for a sample that fell in the kernel. */
struct sample {
    struct task task;
    uint64_t time;
    struct unwind_state state;
    uint64_t further_periods; /* that it stands for, if the source has come late */
    bool is_in_kernel;
};

/* Times are nanoseconds of CLOCK_MONOTONIC. */
struct feed_listener {
    void (*sample)(void *context, const struct sample *sample);
    void (*birth)(void *context, struct task task, struct task parent, uint64_t time);
    void (*death)(void *context, struct task task, uint64_t time);
    void (*exec)(void *context, struct task task, uint64_t time);
};

/* Starts zeroed, but for the first three, which hold for all its events. */
struct feed {
    bool whole_state; /* all registers; else the instruction, stack and link registers */
    uint32_t stack_bytes;
    bool from_exec; /* the events enable themselves when the process executes a program */

    struct rings rings;
    struct spaces spaces;
    uint64_t lost, announced_lost, throttled;
};

enum feed_flag {
    FEED_TRACKS = 1,       /* this event also reports births, deaths and mappings */
    FEED_THREADS_ONLY = 2, /* child processes are of no interest, though they may be reported */
};

/*
 * Opens an event on one CPU, for a thread and all that it starts from now on, or with -1 for every
 * process. Returns -1 with errno set.
 */
int feed_open(struct feed *feed, struct perf_event_attr attr, pid_t tid, int cpu, unsigned flags);

/* Tells the listener what has happened since the last call. */
void feed_drain(struct feed *feed, const struct feed_listener *listener, void *context);

/* Ends the events. `lost` then includes the last losses, which no record has announced. */
void feed_stop(struct feed *feed);

void feed_clear(struct feed *feed);

#endif
