#include "trace/merge/definitions.h"

#include "base/keyed.h"
#include "result/live/names.h"
#include "trace/merge/reader.h"

#include <stdlib.h>
#include <string.h>

struct definition_scan {
    struct trace *trace;
    struct resolver resolver;
    struct stream_reader reader;
    struct error *err;
};

static int bind_number(struct definition_scan *scan, uint64_t key, long position)
{
    uint32_t *slot = position < 0 ? NULL : map_add(&scan->trace->by_number, key);
    if (!slot)
        return error_no_memory(scan->err);
    *slot = (uint32_t)position;
    return 0;
}

/* Returns its position, or -1. */
static long add_counter(struct trace *trace, const char *name, bool accumulates)
{
    /* A user event may have a counter's name, so a counter's key includes the final 0 byte. */
    struct trace_counter *counter =
        KEYED_BYTES(&trace->by_counter_name, name, strlen(name) + accumulates, trace->counters,
                    trace->counter_count);
    if (trace->by_counter_name.added)
        *counter = (struct trace_counter){strdup(name), accumulates};
    return counter && counter->name ? counter - trace->counters : -1;
}

static int add_region(struct definition_scan *scan, const struct stream_item *item)
{
    const struct live_region *entry = item->bytes;
    if (item->size <= sizeof *entry)
        return reader_damaged(&scan->reader, scan->err);
    bool is_event = entry->kind == LIVE_EVENT_NAME;
    uint64_t key =
        trace_key(is_event ? RAW_VALUE : RAW_ENTER, scan->reader.stream->process, item->number);
    if (map_find(&scan->trace->by_number, key))
        return 0;
    return bind_number(
        scan, key,
        is_event ? add_counter(scan->trace, entry->strings, false)
                 : live_define_region(scan->trace->result, entry, &scan->resolver, scan->err));
}

static int add_communicator(struct definition_scan *scan, const struct stream_item *item)
{
    struct trace *trace = scan->trace;
    const uint64_t *identity = item->bytes;
    if (item->size < sizeof *identity)
        return reader_damaged(&scan->reader, scan->err);
    if (map_find(&trace->by_identity, *identity | 1))
        return 0;
    const int32_t *ranks = (const int32_t *)(identity + 1);
    size_t count = (item->size - sizeof *identity) / sizeof *ranks;
    uint32_t *position = map_add(&trace->by_identity, *identity | 1);
    struct trace_communicator *added =
        ARRAY_APPEND(trace->communicators, trace->communicator_count);
    if (!position || !added || !(added->members = calloc(count + 1, sizeof *added->members)))
        return error_no_memory(scan->err);
    *position = (uint32_t)trace->communicator_count - 1;
    for (size_t i = 0; i < count; i++)
        if (ranks[i] >= 0 && ranks[i] < trace->world_size)
            added->members[added->member_count++] = (uint64_t)ranks[i];
    return 0;
}

static int take_item(struct definition_scan *scan, struct trace_stream *stream,
                     const struct stream_item *item)
{
    switch (item->kind) {
    case RAW_REGION:
        return add_region(scan, item);
    case RAW_COMMUNICATOR:
        return add_communicator(scan, item);
    case RAW_COUNTER_NAME:
        return bind_number(scan, trace_key(RAW_COUNTER, 0, item->number),
                           add_counter(scan->trace, item->bytes, true));
    default:
        stream->has_messages |= item->kind == RAW_SEND || item->kind == RAW_RECEIVE;
        if (!stream->first_time)
            stream->first_time = item->time;
        return 0;
    }
}

int definitions_read(struct trace *trace, const char *program, struct error *err)
{
    struct definition_scan scan = {trace, {program}, .err = err};
    struct stream_item item;
    int status = 0;
    for (size_t i = 0; status == 0 && i < trace->stream_count; i++) {
        reader_start(&scan.reader, trace, i);
        while (status == 0 && (status = reader_next(&scan.reader, &item, err)) > 0)
            status = take_item(&scan, &trace->streams[i], &item);
        reader_clear(&scan.reader);
    }
    strlist_extend(&trace->result->notes, &scan.resolver.notes);
    resolver_clear(&scan.resolver);
    return status;
}
