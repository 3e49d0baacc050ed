/*
 * A raw trace: the folder that processes record into, in the machine's byte order. Each process has
 * a file "RANK-HOST+PID-TIME.running", which ends up as ".done", and a stream
 * "RANK-HOST+PID-TIME.N" for each thread N. Older traces lack the "-TIME", and the last field of
 * struct raw_process.
 */
#ifndef TRACE_RAW_H
#define TRACE_RAW_H

#include <stdint.h>

/* In TRACEDIR. When the last process has ended, the files move from the first to the second. */
#define RAW_OPEN_FOLDER "traces.part"
#define RAW_WHOLE_FOLDER "traces.raw"

#define RAW_RUNNING ".running"
#define RAW_DONE ".done"
#define RAW_MAGIC "CSTRACE1"

struct raw_process {
    char magic[8];
    int32_t node;
    int32_t world_size; /* 0 unless it has joined MPI_COMM_WORLD, as rank `node` */
    int32_t thread_count;
    int32_t lost; /* the errno that ended one of its streams early, or 0 */
    int64_t pid;
    uint64_t first_ticks, first_nanoseconds; /* one instant; the latter count from 1970 */
    uint64_t last_ticks;                     /* of its end or exec(); 0 if it did not get to say */
    double seconds_per_tick;
    char host[80];
    uint64_t job; /* as in struct rank */
};

enum { RAW_BLOCK_WORDS = 1 << 16 };

/*
 * The start of a stream's file, which its thread keeps mapped, so that a killed process loses
 * nothing. Whenever `block` is full, it is appended to the file and begun again.
 */
struct raw_stream {
    uint64_t word_count; /* in the appended blocks and then in `block`; may end within a record */
    uint64_t block[RAW_BLOCK_WORDS];
};

/* A record is a heading and then the words that its kind calls for. */
enum raw_kind {
    /* The heading's amount is the ticks since the previous one of these. */
    RAW_ENTER = 1,
    RAW_LEAVE,
    RAW_CLOCK,   /* the ticks in full, where an amount could not hold them */
    RAW_VALUE,   /* a double, for a user event */
    RAW_COUNTER, /* a double; the number is RAW_COUNTERS_PER_GROUP * group + event */
    RAW_SEND,    /* a struct profiler_message */
    RAW_RECEIVE,

    /* The amount is the bytes that follow, padded to a word. These hold for the whole process. */
    RAW_REGION,       /* a struct live_region, which may name a user event */
    RAW_COUNTER_NAME, /* a string */
    RAW_COMMUNICATOR, /* its 64-bit identity, and its members as 32-bit world ranks */
};

enum { RAW_KIND_BITS = 4, RAW_COUNTERS_PER_GROUP = 256 };

static inline uint64_t raw_heading(enum raw_kind kind, uint32_t number, uint32_t amount)
{
    return (uint64_t)amount << 32 | (uint32_t)(number << RAW_KIND_BITS | kind);
}

#endif
