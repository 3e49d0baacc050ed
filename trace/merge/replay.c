#include "trace/merge/replay.h"

#include "base/array.h"
#include "runtime/core/tag.h"
#include "trace/merge/reader.h"

#include <stdlib.h>

/* A stream, at its next message. */
struct cursor {
    struct stream_reader reader;
    struct stream_item item;
    uint32_t stream;
    uint64_t passed; /* messages before this one */
    int64_t shift;
    bool waiting;
    struct cursor *next_waiting;
};

/* A message that has been sent, and not yet received. */
struct flight {
    uint32_t from;
    int64_t sent;
    struct flight *next;
};

/* MPI keeps the order of the messages that share sender, receiver, communicator and tag. */
struct message_queue {
    struct flight *first, *last;
    struct cursor *waiting;
};

struct replay {
    struct trace *trace;
    bool correcting;
    transfer_visitor *visit;
    void *context;
    struct error *err;

    struct cursor *cursors;
    size_t cursor_count;
    struct cursor **heap; /* those that can go on, the earliest first */
    size_t heap_count;
    struct map queues;
    bool *traced; /* for each world rank */
    uint64_t unpaired;
};

static int64_t time_of(const struct replay *replay, const struct cursor *cursor)
{
    return cursor->item.time + cursor->shift +
           replay->trace->processes[cursor->reader.stream->process].offset;
}

static void push(struct replay *replay, struct cursor *cursor)
{
    size_t at = replay->heap_count++;
    for (; at && time_of(replay, replay->heap[(at - 1) / 2]) > time_of(replay, cursor);
         at = (at - 1) / 2)
        replay->heap[at] = replay->heap[(at - 1) / 2];
    replay->heap[at] = cursor;
}

static struct cursor *pop(struct replay *replay)
{
    struct cursor **heap = replay->heap, *earliest = heap[0], *moved = heap[--replay->heap_count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < replay->heap_count; at = child) {
        if (child + 1 < replay->heap_count &&
            time_of(replay, heap[child + 1]) < time_of(replay, heap[child]))
            child++;
        if (time_of(replay, heap[child]) >= time_of(replay, moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return earliest;
}

static int advance(struct replay *replay, struct cursor *cursor)
{
    struct stream_item *item = &cursor->item;
    int status;
    while ((status = reader_next(&cursor->reader, item, replay->err)) > 0) {
        if (item->kind != RAW_SEND && item->kind != RAW_RECEIVE)
            continue;
        if (item->message.peer < 0 || item->message.peer >= replay->trace->world_size)
            return reader_damaged(&cursor->reader, replay->err);
        push(replay, cursor);
        return 0;
    }
    return status;
}

static int pass(struct replay *replay, struct cursor *cursor)
{
    cursor->passed++;
    return advance(replay, cursor);
}

static struct message_queue *queue_of(struct replay *replay, const struct cursor *cursor)
{
    const struct profiler_message *message = &cursor->item.message;
    uint64_t own = (uint64_t)cursor->reader.process->node, peer = (uint64_t)message->peer;
    uint64_t ends = cursor->item.kind == RAW_SEND ? own << 32 | peer : peer << 32 | own;
    uint64_t key =
        tag_mix(tag_mix(tag_mix(0, message->communicator), ends), (uint64_t)message->tag);
    return map_add(&replay->queues, key | 1);
}

static void wake(struct replay *replay, struct message_queue *queue)
{
    for (; queue->waiting; queue->waiting = queue->waiting->next_waiting) {
        queue->waiting->waiting = false;
        push(replay, queue->waiting);
    }
}

static int send(struct replay *replay, struct cursor *cursor, struct message_queue *queue)
{
    struct flight *flight = malloc(sizeof *flight);
    if (!flight)
        return error_no_memory(replay->err);
    *flight = (struct flight){cursor->stream, time_of(replay, cursor)};
    *(queue->first ? &queue->last->next : &queue->first) = flight;
    queue->last = flight;
    wake(replay, queue);
    return pass(replay, cursor);
}

static int delay_until(struct replay *replay, struct cursor *cursor, int64_t time)
{
    struct trace_stream *stream = &replay->trace->streams[cursor->stream];
    struct trace_correction *correction =
        ARRAY_APPEND(stream->corrections, stream->correction_count);
    if (!correction)
        return error_no_memory(replay->err);
    cursor->shift += time - time_of(replay, cursor);
    *correction = (struct trace_correction){cursor->passed, cursor->shift};
    return 0;
}

static int receive(struct replay *replay, struct cursor *cursor, struct message_queue *queue)
{
    if (!queue->first) {
        cursor->waiting = true;
        cursor->next_waiting = queue->waiting;
        queue->waiting = cursor;
        return 0;
    }
    struct flight flight = *queue->first;
    free(queue->first);
    if (!(queue->first = flight.next))
        map_remove(&replay->queues, queue);
    if (replay->correcting && time_of(replay, cursor) <= flight.sent &&
        delay_until(replay, cursor, flight.sent + 1) < 0)
        return -1;
    struct transfer transfer = {cursor->item.message, flight.from, cursor->stream, flight.sent,
                                time_of(replay, cursor)};
    if (replay->visit && replay->visit(replay->context, &transfer, replay->err) < 0)
        return -1;
    return pass(replay, cursor);
}

static int step(struct replay *replay, struct cursor *cursor)
{
    if (!replay->traced[cursor->item.message.peer])
        return pass(replay, cursor);
    struct message_queue *queue = queue_of(replay, cursor);
    if (!queue)
        return error_no_memory(replay->err);
    return (cursor->item.kind == RAW_SEND ? send : receive)(replay, cursor, queue);
}

/* All streams wait for sends that the trace lacks. Returns 0 if none does. */
static int skip_earliest_receive(struct replay *replay)
{
    struct cursor *earliest = NULL;
    for (struct cursor *it = replay->cursors; it < replay->cursors + replay->cursor_count; it++)
        if (it->waiting && (!earliest || time_of(replay, it) < time_of(replay, earliest)))
            earliest = it;
    if (!earliest)
        return 0;
    struct message_queue *queue = queue_of(replay, earliest);
    if (!queue)
        return error_no_memory(replay->err);
    struct cursor **link = &queue->waiting;
    while (*link != earliest)
        link = &(*link)->next_waiting;
    *link = earliest->next_waiting;
    if (!queue->waiting)
        map_remove(&replay->queues, queue);
    earliest->waiting = false;
    replay->unpaired++;
    return pass(replay, earliest) < 0 ? -1 : 1;
}

static int start(struct replay *replay)
{
    const struct trace *trace = replay->trace;
    size_t count = 1;
    for (size_t i = 0; i < trace->stream_count; i++)
        count += trace->streams[i].has_messages;
    replay->cursors = calloc(count, sizeof *replay->cursors);
    replay->heap = calloc(count, sizeof *replay->heap);
    replay->traced = calloc((size_t)trace->world_size + 1, sizeof *replay->traced);
    if (!replay->cursors || !replay->heap || !replay->traced)
        return error_no_memory(replay->err);
    for (size_t i = 0; i < trace->process_count; i++)
        if (trace->processes[i].raw.world_size)
            replay->traced[trace->processes[i].raw.node] = true;
    for (uint32_t i = 0; i < trace->stream_count; i++) {
        if (!trace->streams[i].has_messages)
            continue;
        struct cursor *cursor = &replay->cursors[replay->cursor_count++];
        cursor->stream = i;
        reader_start(&cursor->reader, trace, i);
        if (advance(replay, cursor) < 0)
            return -1;
    }
    return 0;
}

static void clear(struct replay *replay)
{
    size_t position = 0;
    for (struct message_queue *queue; (queue = map_next(&replay->queues, &position));)
        for (struct flight *flight = queue->first, *next; flight; flight = next) {
            next = flight->next;
            free(flight);
        }
    for (size_t i = 0; i < replay->cursor_count; i++)
        reader_clear(&replay->cursors[i].reader);
    map_clear(&replay->queues);
    free(replay->cursors);
    free(replay->heap);
    free(replay->traced);
}

int replay_messages(struct trace *trace, bool correcting, transfer_visitor *visit, void *context,
                    struct error *err)
{
    struct replay replay = {trace,   correcting, visit,
                            context, err,        .queues = MAP_OF(struct message_queue)};
    int status = start(&replay);
    while (status >= 0 && (replay.heap_count || (status = skip_earliest_receive(&replay)) > 0))
        status = replay.heap_count ? step(&replay, pop(&replay)) : 0;
    if (replay.unpaired)
        strlist_add_once(&trace->result->notes, "some receives have no send in the trace");
    clear(&replay);
    return status;
}
