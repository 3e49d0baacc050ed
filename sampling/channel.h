/*
 * The memory that a sampled process shares with its collector.
 *
 * The collector is a process of its own, so the program gets no signal, thread or descriptor that
 * it does not expect, and its samples outlast it. To let the collector tell which timer a sample
 * fell in, each thread logs when its innermost timer changes.
 *
 * Where perf_event is closed, the threads take their own samples, and leave them in slots.
 */
#ifndef SAMPLING_CHANNEL_H
#define SAMPLING_CHANNEL_H

#include "base/error.h"
#include "pin/preload/interpose.h"
#include "result/live/sample_format.h"
#include "sampling/tasks.h"
#include "symbols/unwind.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

#define COLLECTOR_FILE "tau_collector"

/* From tau_pin: the path of its program, and then its rules, a line each. */
#define SAMPLED_ROUTINES_VARIABLE "CORESCOPE_SAMPLED_ROUTINES"

/* The collector's descriptors. It writes to the second once it is sampling, or has given up. */
enum { CHANNEL_FD = 3, CHANNEL_READY_FD };

enum { CHANNEL_DEFAULT_MICROSECONDS = 30000, CHANNEL_STACK_BYTES = 16 << 10 };

struct timer_change {
    _Atomic uint64_t time;
    _Atomic int32_t node;
};

/* A thread takes one whose `tid` is 0, and the collector gives it back after the thread's death. */
struct timer_log {
    _Alignas(64) _Atomic pid_t tid;
    _Atomic int32_t first_node;
    _Atomic uint64_t count;
    /*
     * /proc forgets a thread as it ends, so the thread leaves its last times here. Only another
     * process stands between it and the log's next thread, so all of a log is atomic.
     */
    atomic_bool has_ended;
    _Atomic uint64_t read_at, running, waiting, in_kernel;
};

static inline void log_end(struct timer_log *log, const struct thread_times *times)
{
    log->read_at = times->read_at;
    log->running = times->running;
    log->waiting = times->waiting;
    log->in_kernel = times->in_kernel;
    log->has_ended = true;
}

static inline struct thread_times log_last_times(const struct timer_log *log)
{
    return (struct thread_times){.read_at = log->read_at,
                                 .running = log->running,
                                 .waiting = log->waiting,
                                 .in_kernel = log->in_kernel};
}

enum slot_use { SLOT_FREE, SLOT_TAKEN, SLOT_SAMPLE, SLOT_BIRTH };

/* A thread takes a free one and fills it, and the collector frees it. */
struct slot {
    _Alignas(64) _Atomic uint32_t use;
    pid_t tid;
    uint64_t time, periods;
    struct unwind_state state; /* its `stack` is not set */
    unsigned char stack[];
};

static const char *const SAMPLING_RESOLUTIONS[] = {[SAMPLES_BY_LINE] = "line",
                                                   [SAMPLES_BY_FUNCTION] = "function",
                                                   [SAMPLES_BY_FILE] = "file",
                                                   NULL};

struct sampling_request {
    char event[256];       /* empty for the clock */
    uint64_t period;       /* counts or microseconds; 0 for the default */
    uint32_t depth;        /* 1 without unwinding */
    bool has_chosen_depth; /* a stack that ends there is then as the user wants it, and not cut */
    bool is_for_analyst;   /* the kernel is a frame, and the start-up may be left out */
    enum sample_resolution resolution;
    char groups[4096];   /* arguments of -g, with "|" between them */
    char routines[8192]; /* if not empty, only these are shown: see SAMPLED_ROUTINES_VARIABLE */
};

struct channel {
    struct sampling_request request;
    pid_t pid;
    char folder[32]; /* the process's in /proc, which may be that of another PID namespace */
    char record[PATH_MAX];
    struct log_shape {
        uint32_t count;
        uint32_t length; /* a power of 2 */
        uint32_t slot_count, stack_bytes;
    } shape;
    atomic_bool logs_exhausted;
    _Atomic uint64_t periods_without_slot;

    /* The process counts `asked` up. Once all samples until then are stored, `served` follows. */
    _Atomic uint32_t asked, served;
    atomic_bool is_ending; /* the collector then ends too */

    /* The collector's answer. */
    pid_t collector; /* 0 unless it is sampling */
    bool with_kernel;
    bool by_cpu_timers; /* the process is to fill the slots */
    char event[256];
    uint64_t period;
    struct error note, group_note;

    /* The changes of each follow the last log, so that unused ones cost no memory. Then slots. */
    struct timer_log logs[];
};

RUNS_EARLY static inline size_t channel_slot_offset(struct log_shape shape, size_t number)
{
    return sizeof(struct channel) +
           shape.count * (sizeof(struct timer_log) + shape.length * sizeof(struct timer_change)) +
           number * (sizeof(struct slot) + shape.stack_bytes);
}

static inline size_t channel_size(struct log_shape shape)
{
    return channel_slot_offset(shape, shape.slot_count);
}

RUNS_EARLY static inline struct slot *channel_slot(struct channel *channel, size_t number)
{
    return (struct slot *)((char *)channel + channel_slot_offset(channel->shape, number));
}

static inline struct timer_change *channel_change(struct channel *channel,
                                                  const struct timer_log *log, uint64_t number)
{
    struct timer_change *all = (struct timer_change *)(channel->logs + channel->shape.count);
    uint64_t length = channel->shape.length;
    return &all[(log - channel->logs) * length + (number & (length - 1))];
}

#endif
