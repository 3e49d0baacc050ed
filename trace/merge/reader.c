#include "trace/merge/reader.h"

#include "result/live/mapped.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_DEFINITION = 64 << 20, WORD = sizeof(uint64_t) };

/* Returns how many bytes there were. A process maps its stream's start, and writes the rest. */
static ssize_t read_at(const char *path, void *bytes, size_t size, uint64_t offset)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return -1;
    ssize_t got = offset < sizeof(struct raw_stream) ? mapped_read(fd, bytes, size, offset)
                                                     : pread(fd, bytes, size, (off_t)offset);
    int cause = errno;
    close(fd);
    errno = cause;
    return got;
}

int reader_measure(const char *path, uint64_t *word_count, struct error *err)
{
    ssize_t got = read_at(path, word_count, WORD, 0);
    if (got != WORD)
        *word_count = 0;
    return got < 0 && errno != ENOENT ? error_system(err, errno, "cannot read %s", path) : 0;
}

void reader_start(struct stream_reader *reader, const struct trace *trace, size_t stream)
{
    reader->stream = &trace->streams[stream];
    reader->process = &trace->processes[reader->stream->process].raw;
    reader->position = reader->ticks = 0;
    reader->time = 0;
    reader->definition = NULL;
}

static int refill(struct stream_reader *reader, struct error *err)
{
    const struct trace_stream *stream = reader->stream;
    uint64_t left = stream->word_count - reader->position;
    uint64_t appended = stream->word_count / RAW_BLOCK_WORDS * RAW_BLOCK_WORDS;
    uint64_t offset =
        reader->position < appended
            ? sizeof(struct raw_stream) + reader->position * WORD
            : offsetof(struct raw_stream, block) + (reader->position - appended) * WORD;
    size_t size = (left < READER_WORDS ? left : READER_WORDS) * WORD;
    ssize_t got = read_at(stream->path, reader->words, size, offset);
    if (got < 0)
        return error_system(err, errno, "cannot read %s", stream->path);
    return (size_t)got == size ? 0 : error_set(err, "%s is cut short", stream->path);
}

/* Returns as reader_next(). */
static inline int take(struct stream_reader *reader, void *words, size_t count, struct error *err)
{
    if (count > reader->stream->word_count - reader->position)
        return 0;
    for (size_t i = 0; i < count; i++, reader->position++) {
        if (reader->position % READER_WORDS == 0 && refill(reader, err) < 0)
            return -1;
        memcpy((char *)words + i * WORD, &reader->words[reader->position % READER_WORDS], WORD);
    }
    return 1;
}

static int take_definition(struct stream_reader *reader, struct stream_item *item, size_t size,
                           struct error *err)
{
    size_t count = (size + WORD - 1) / WORD;
    if (size > LARGEST_DEFINITION)
        return reader_damaged(reader, err);
    free(reader->definition);
    if (!(reader->definition = calloc(count + 1, WORD)))
        return error_no_memory(err);
    item->bytes = reader->definition;
    item->size = size;
    return take(reader, reader->definition, count, err);
}

/* The bounds keep a damaged file from overflowing later sums. They lie decades away. */
int64_t reader_time_of(const struct raw_process *process, uint64_t ticks)
{
    double passed =
        (double)(int64_t)(ticks - process->first_ticks) * (process->seconds_per_tick * 1e9);
    return (int64_t)process->first_nanoseconds +
           (passed > -1e18 && passed < 1e18 ? (int64_t)passed : 0);
}

static inline int read_item(struct stream_reader *reader, struct stream_item *item,
                            struct error *err)
{
    uint64_t heading;
    int status = take(reader, &heading, 1, err);
    while (status > 0 && heading == raw_heading(RAW_CLOCK, 0, 0))
        if ((status = take(reader, &reader->ticks, 1, err)) > 0)
            status = take(reader, &heading, 1, err);
    if (status <= 0)
        return status;
    item->kind = heading & ((1U << RAW_KIND_BITS) - 1);
    item->number = (uint32_t)heading >> RAW_KIND_BITS;
    if (item->kind >= RAW_REGION && item->kind <= RAW_COMMUNICATOR)
        return take_definition(reader, item, heading >> 32, err);

    reader->ticks += heading >> 32;
    int64_t time = reader_time_of(reader->process, reader->ticks);
    item->time = reader->time = time > reader->time ? time : reader->time;
    switch (item->kind) {
    case RAW_ENTER:
    case RAW_LEAVE:
        return 1;
    case RAW_VALUE:
    case RAW_COUNTER:
        return take(reader, &item->value, 1, err);
    case RAW_SEND:
    case RAW_RECEIVE:
        return take(reader, &item->message, sizeof item->message / WORD, err);
    default:
        return reader_damaged(reader, err);
    }
}

int reader_next(struct stream_reader *reader, struct stream_item *item, struct error *err)
{
    int status;
    /* The messages of a process outside the trace's MPI world have no peers in it. */
    while ((status = read_item(reader, item, err)) > 0 && !reader->process->world_size &&
           (item->kind == RAW_SEND || item->kind == RAW_RECEIVE || item->kind == RAW_COMMUNICATOR))
        continue;
    return status;
}

int reader_damaged(const struct stream_reader *reader, struct error *err)
{
    return error_set(err, "%s is damaged, before word %" PRIu64, reader->stream->path,
                     reader->position);
}

void reader_clear(struct stream_reader *reader)
{
    free(reader->definition);
    reader->definition = NULL;
}
