#include "trace/merge/events.h"

#include "base/array.h"

#include <stdlib.h>

struct walk {
    const struct trace *trace;
    struct stream_reader reader;
    uint32_t *open; /* the regions, outermost first */
    size_t depth;
    uint64_t messages;
    size_t corrections; /* how many apply already */
    int64_t shift;
};

static const uint32_t *position_of(struct walk *walk, const struct stream_item *item)
{
    const struct trace_stream *stream = walk->reader.stream;
    if (item->kind != RAW_SEND && item->kind != RAW_RECEIVE)
        return map_find(&walk->trace->by_number,
                        trace_key(item->kind == RAW_LEAVE ? RAW_ENTER : item->kind, stream->process,
                                  item->number));
    if (walk->corrections < stream->correction_count &&
        stream->corrections[walk->corrections].message == walk->messages)
        walk->shift = stream->corrections[walk->corrections++].shift;
    walk->messages++;
    return map_find(&walk->trace->by_identity, item->message.communicator | 1);
}

/* Returns 1 for an event, and 0 for an item to pass over. */
static int interpret(struct walk *walk, struct stream_item *item, struct error *err)
{
    if (item->kind >= RAW_REGION)
        return 0;
    const uint32_t *position = position_of(walk, item);
    /* Another thread's stream may have lost a definition. A region's is always in this stream. */
    if (!position)
        return item->kind > RAW_LEAVE ? 0 : reader_damaged(&walk->reader, err);
    item->number = *position;
    if (item->kind == RAW_LEAVE && (!walk->depth || walk->open[--walk->depth] != *position))
        return reader_damaged(&walk->reader, err);
    if (item->kind != RAW_ENTER)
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
    struct stream_item item;
    int status = 0;
    reader_start(&walk.reader, trace, stream);
    while (status == 0 && (status = reader_next(&walk.reader, &item, err)) > 0) {
        if ((status = interpret(&walk, &item, err)) > 0) {
            item.time += process->offset + walk.shift;
            status = visit(context, &item, err);
        }
    }
    /* A stream that was cut short says nothing about the time after that. */
    int64_t end = process->raw.last_ticks && !process->raw.lost
                      ? reader_time_of(&process->raw, process->raw.last_ticks)
                      : 0;
    end = (end > walk.reader.time ? end : walk.reader.time) + process->offset + walk.shift;
    while (status == 0 && walk.depth)
        status =
            visit(context, &(struct stream_item){RAW_LEAVE, walk.open[--walk.depth], end}, err);
    reader_clear(&walk.reader);
    free(walk.open);
    return status;
}
