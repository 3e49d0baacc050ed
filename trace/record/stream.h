/* The calling thread's stream of a raw trace. The thread must be held while it uses it. */
#ifndef TRACE_RECORD_STREAM_H
#define TRACE_RECORD_STREAM_H

#include "runtime/core/tree.h"
#include "trace/raw.h"

struct stream {
    struct raw_stream *file; /* NULL while it is closed */
    uint64_t ticks;          /* of the last record */
    int thread;
    bool begun, failed;
};

extern __thread struct stream own_stream
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

/* False after a failure, of which the user has been told. */
bool stream_open(const struct thread *thread);

/* Gives back the stream's memory. It may be opened again. */
void stream_close(void);

void stream_flush(void);

/* In a forked child, which is to have a stream of its own. */
void stream_abandon(void);

static inline bool stream_ready(const struct thread *thread)
{
    return LIKELY(own_stream.file) || stream_open(thread);
}

static inline void stream_put(uint64_t word)
{
    struct raw_stream *file = own_stream.file;
    if (!LIKELY(file))
        return;
    uint64_t count = file->word_count;
    file->block[count++ % RAW_BLOCK_WORDS] = word;
    atomic_signal_fence(memory_order_release);
    if (LIKELY(count % RAW_BLOCK_WORDS))
        file->word_count = count;
    else
        stream_flush();
}

/* Pads them to a word. */
void stream_put_bytes(const void *bytes, size_t size);

/* As stream_put_event(), if the stream is open and that takes no more than storing a word. */
static inline bool stream_try_event(enum raw_kind kind, uint32_t number, uint64_t ticks)
{
    struct raw_stream *file = own_stream.file;
    uint64_t passed = ticks - own_stream.ticks, count = file ? file->word_count : UINT64_MAX;
    if (!LIKELY(passed <= UINT32_MAX && (count + 1) % RAW_BLOCK_WORDS))
        return false;
    own_stream.ticks = ticks;
    file->block[count % RAW_BLOCK_WORDS] = raw_heading(kind, number, (uint32_t)passed);
    atomic_signal_fence(memory_order_release);
    file->word_count = count + 1;
    return true;
}

/* Begins a record that has a time. */
static inline void stream_put_event(enum raw_kind kind, uint32_t number, uint64_t ticks)
{
    uint64_t passed = ticks - own_stream.ticks;
    own_stream.ticks = ticks;
    if (!LIKELY(passed <= UINT32_MAX)) {
        stream_put(raw_heading(RAW_CLOCK, 0, 0));
        stream_put(ticks);
        passed = 0;
    }
    stream_put(raw_heading(kind, number, (uint32_t)passed));
}

#endif
