#include "trace/merge/events.h"

#include "base/array.h"

#include <stdlib.h>

struct walk {
    const struct trace *trace;
    struct reader reader;
    uint32_t *open; /* the regions, outermost first */
    size_t depth;
    uint64_t messages;
    size_t corrections; /* how many apply already */
    int64_t shift;
};

static const uint32_t *position_of(struct walk *walk, const struct record *record)
{
    const struct trace_stream *stream = walk->reader.stream;
    if (record->kind != RAW_SEND && record->kind != RAW_RECEIVE)
        return map_find(&walk->trace->by_number,
                        trace_key(record->kind == RAW_LEAVE ? RAW_ENTER : record->kind,
                                  stream->process, record->number));
    if (walk->corrections < stream->correction_count &&
        stream->corrections[walk->corrections].message == walk->messages)
        walk->shift = stream->corrections[walk->corrections++].shift;
    walk->messages++;
    return map_find(&walk->trace->by_identity, record->message.communicator | 1);
}

/* Returns 1 for an event, and 0 for a record to pass over. */
static int interpret(struct walk *walk, struct record *record, struct error *err)
{
    if (record->kind >= RAW_REGION)
        return 0;
    const uint32_t *position = position_of(walk, record);
    /* Only a region's definition is sure to be in the same stream, and so not to be lost. */
    if (!position)
        return record->kind > RAW_LEAVE ? 0 : reader_damaged(&walk->reader, err);
    record->number = *position;
    if (record->kind == RAW_LEAVE && (!walk->depth || walk->open[--walk->depth] != *position))
        return reader_damaged(&walk->reader, err);
    if (record->kind != RAW_ENTER)
        return 1;
    uint32_t *slot = ARRAY_APPEND(walk->open, walk->depth);
    if (!slot)
        return error_no_memory(err);
    *slot = *position;
    return 1;
}

int events_visit(const struct trace *trace, size_t stream, event_visitor *visit, void *context,
                 struct error *err)
{
    const struct trace_process *process = &trace->processes[trace->streams[stream].process];
    struct walk walk = {trace};
    struct record record;
    int status = 0;
    reader_start(&walk.reader, trace, stream);
    while (status == 0 && (status = reader_next(&walk.reader, &record, err)) > 0) {
        if ((status = interpret(&walk, &record, err)) > 0) {
            record.time += process->offset + walk.shift;
            status = visit(context, &record, err);
        }
    }
    /* A stream that was cut short says nothing about the time after that. */
    int64_t end = process->raw.last_ticks && !process->raw.lost
                      ? reader_time_of(&process->raw, process->raw.last_ticks)
                      : 0;
    end = (end > walk.reader.time ? end : walk.reader.time) + process->offset + walk.shift;
    while (status == 0 && walk.depth)
        status = visit(context, &(struct record){RAW_LEAVE, walk.open[--walk.depth], end}, err);
    reader_clear(&walk.reader);
    free(walk.open);
    return status;
}
