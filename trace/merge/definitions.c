#include "trace/merge/definitions.h"

#include "base/array.h"
#include "result/live/names.h"
#include "trace/merge/reader.h"

#include <stdlib.h>
#include <string.h>

struct survey {
    struct trace *trace;
    struct resolver resolver;
    struct reader reader;
    struct error *err;
};

static int bind_number(struct survey *survey, uint64_t key, long position)
{
    uint32_t *slot = position < 0 ? NULL : map_add(&survey->trace->by_number, key);
    if (!slot)
        return error_no_memory(survey->err);
    *slot = (uint32_t)position;
    return 0;
}

/* Returns its position, or -1. */
static long add_counter(struct trace *trace, const char *name, bool accumulates)
{
    /* A user event may have a counter's name; the final 0 tells them apart. */
    long position = keyset_add(&trace->by_counter_name, name, strlen(name) + accumulates);
    if (position < (long)trace->counter_count)
        return position;
    struct trace_counter *counter = ARRAY_APPEND(trace->counters, trace->counter_count);
    if (!counter)
        return -1;
    *counter = (struct trace_counter){strdup(name), accumulates};
    return counter->name ? position : -1;
}

static int add_region(struct survey *survey, const struct record *record)
{
    const struct live_region *entry = record->bytes;
    if (record->size <= sizeof *entry)
        return reader_damaged(&survey->reader, survey->err);
    bool is_event = entry->kind == LIVE_EVENT_NAME;
    uint64_t key =
        trace_key(is_event ? RAW_VALUE : RAW_ENTER, survey->reader.stream->process, record->number);
    if (map_find(&survey->trace->by_number, key))
        return 0;
    return bind_number(survey, key,
                       is_event ? add_counter(survey->trace, entry->strings, false)
                                : live_define_region(survey->trace->result, entry,
                                                     &survey->resolver, survey->err));
}

static int add_communicator(struct survey *survey, const struct record *record)
{
    struct trace *trace = survey->trace;
    const uint64_t *identity = record->bytes;
    if (record->size < sizeof *identity)
        return reader_damaged(&survey->reader, survey->err);
    if (map_find(&trace->by_identity, *identity | 1))
        return 0;
    const int32_t *ranks = (const int32_t *)(identity + 1);
    size_t count = (record->size - sizeof *identity) / sizeof *ranks;
    uint32_t *position = map_add(&trace->by_identity, *identity | 1);
    struct trace_communicator *added =
        ARRAY_APPEND(trace->communicators, trace->communicator_count);
    if (!position || !added || !(added->members = calloc(count + 1, sizeof *added->members)))
        return error_no_memory(survey->err);
    *position = (uint32_t)trace->communicator_count - 1;
    for (size_t i = 0; i < count; i++)
        if (ranks[i] >= 0 && ranks[i] < trace->world_size)
            added->members[added->member_count++] = (uint64_t)ranks[i];
    return 0;
}

static int take_record(struct survey *survey, struct trace_stream *stream,
                       const struct record *record)
{
    switch (record->kind) {
    case RAW_REGION:
        return add_region(survey, record);
    case RAW_COMMUNICATOR:
        return add_communicator(survey, record);
    case RAW_COUNTER_NAME:
        return bind_number(survey, trace_key(RAW_COUNTER, 0, record->number),
                           add_counter(survey->trace, record->bytes, true));
    default:
        stream->has_messages |= record->kind == RAW_SEND || record->kind == RAW_RECEIVE;
        if (!stream->first_time)
            stream->first_time = record->time;
        return 0;
    }
}

int definitions_read(struct trace *trace, struct error *err)
{
    struct survey survey = {trace, .err = err};
    struct record record;
    int status = 0;
    for (size_t i = 0; status == 0 && i < trace->stream_count; i++) {
        reader_start(&survey.reader, trace, i);
        while (status == 0 && (status = reader_next(&survey.reader, &record, err)) > 0)
            status = take_record(&survey, &trace->streams[i], &record);
        reader_clear(&survey.reader);
    }
    strlist_extend(&trace->result->notes, &survey.resolver.notes);
    resolver_clear(&survey.resolver);
    return status;
}
