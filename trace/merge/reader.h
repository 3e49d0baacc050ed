/* Reads one stream. It keeps no file open, so there may be thousands of readers. */
#ifndef TRACE_MERGE_READER_H
#define TRACE_MERGE_READER_H

#include "runtime/profiler/message.h"
#include "trace/merge/trace.h"

enum { READER_WORDS = 4096 };

struct stream_item {
    enum raw_kind kind; /* never RAW_CLOCK */
    uint32_t number;
    int64_t time; /* nanoseconds since 1970 by the process's clock; it never goes back */
    union {
        double value;
        struct profiler_message message;
        struct {
            const void *bytes; /* of a definition; three zeros follow. Valid until the next one */
            size_t size;
        };
    };
};

struct stream_reader {
    const struct trace_stream *stream;
    const struct raw_process *process;
    uint64_t position, ticks;
    int64_t time;
    uint64_t *definition;
    uint64_t words[READER_WORDS];
};

/* How many words the stream's file has. 0 if it does not exist, or its thread did not begin it. */
int reader_measure(const char *path, uint64_t *word_count, struct error *err);

void reader_start(struct stream_reader *reader, const struct trace *trace, size_t stream);

/* Returns 1, or 0 at the end. A last item that a killed process left unfinished is ignored. */
int reader_next(struct stream_reader *reader, struct stream_item *item, struct error *err);

/* The error for an item that makes no sense. */
int reader_damaged(const struct stream_reader *reader, struct error *err);

void reader_clear(struct stream_reader *reader);

int64_t reader_time_of(const struct raw_process *process, uint64_t ticks);

#endif
