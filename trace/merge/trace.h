/* A raw trace, loaded for conversion. The events stay on disk. */
#ifndef TRACE_MERGE_TRACE_H
#define TRACE_MERGE_TRACE_H

#include "base/map.h"
#include "result/result.h"
#include "trace/raw.h"

struct trace_process {
    struct raw_process raw;
    int64_t offset; /* nanoseconds that alignment adds to its clock */
    size_t first_stream;
};

/* From this message of a stream on, counted from 0, its times are later by `shift`. */
struct trace_correction {
    uint64_t message;
    int64_t shift;
};

struct trace_stream {
    char *path;
    uint32_t process;
    int thread;
    uint64_t word_count;
    bool has_messages;
    int64_t first_time; /* before alignment */
    struct trace_correction *corrections;
    size_t correction_count;
};

struct trace_counter {
    char *name;
    bool accumulates; /* a hardware or software counter, and not a user event */
};

struct trace_communicator {
    uint64_t *members; /* world ranks */
    size_t member_count;
};

struct trace {
    struct trace_process *processes; /* by node; a node's MPI process, or else its oldest, first */
    size_t process_count;
    struct trace_stream *streams; /* by process, and then by thread; each process has some */
    size_t stream_count;
    struct result *result; /* holds the regions and the notes */
    struct trace_counter *counters;
    size_t counter_count;
    struct trace_communicator *communicators;
    size_t communicator_count;
    int world_size; /* 0 without MPI */

    /* These give the positions in the arrays above. */
    struct map by_number;   /* from trace_key() */
    struct map by_identity; /* from a communicator's, with the lowest bit set */
    struct keyset by_counter_name;
};

/* Counters have the same numbers in all processes. */
static inline uint64_t trace_key(enum raw_kind kind, uint32_t process, uint32_t number)
{
    return raw_heading(kind, number, kind == RAW_COUNTER ? 0 : process);
}

/* Whether the process stands for its node. */
static inline bool trace_is_main(const struct trace *trace, size_t process)
{
    return !process || trace->processes[process - 1].raw.node != trace->processes[process].raw.node;
}

#endif
