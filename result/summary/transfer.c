/* A packed summary is a run file's header, which has the definitions, and then the rows. */
#include "base/array.h"
#include "result/runfile.h"
#include "result/runfile/definitions.h"
#include "result/summary.h"

#include <string.h>

static void pack_definitions(const struct result *result, struct packed *packed)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (out)
        runfile_begin(&(struct runfile_writer){0}, result, out);
    packed->failed |= !out || fclose(out) != 0;
    pack_count(packed, size);
    pack_bytes(packed, text, size);
    free(text);
}

static void pack_spread(const struct spread *spread, struct packed *packed)
{
    const struct histogram *histogram = &spread->histogram;
    pack_count(packed, spread->count);
    pack_number(packed, spread->sum);
    for (enum spread_end end = 0; end < SPREAD_ENDS; end++)
        for (size_t i = 0; i < spread_extreme_count(spread); i++) {
            pack_number(packed, spread->extremes[end][i].number);
            pack_count(packed, spread->extremes[end][i].rank);
            pack_count(packed, spread->extremes[end][i].host);
        }
    pack_count(packed, histogram->dropped_bits);
    pack_count(packed, histogram->count);
    pack_bytes(packed, histogram->buckets, histogram->count * sizeof *histogram->buckets);
}

void summary_pack(const struct summary *summary, struct packed *packed)
{
    pack_definitions(summary->result, packed);
    pack_count(packed, summary->row_count);
    for (size_t i = 0; i < summary->row_count; i++) {
        const struct summary_row *row = &summary->rows[i];
        const struct total *total = &row->total;
        const uint64_t counts[] = {total->region, total->group,        total->path + 1,
                                   total->flags,  total->calls,        total->untimed_calls,
                                   row->machine,  row->first_rank,     row->position,
                                   row->columns,  row->spreads != NULL};
        for (size_t n = 0; n < ARRAY_LENGTH(counts); n++)
            pack_count(packed, counts[n]);
        pack_values(packed, total->inclusive,
                    2 * result_value_count(summary->result, total->group));
        for (size_t n = 0; row->spreads && n < summary_spread_count(summary->result, total->group);
             n++)
            pack_spread(&row->spreads[n], packed);
    }
}

struct transfer {
    struct summary *summary;
    struct unpacker *unpacker;
    struct runfile_reader reader;
};

/* The result's number for the sender's. */
static int32_t translate(struct transfer *transfer, const struct numbering *numbering,
                         uint64_t number)
{
    if (number < numbering->count)
        return numbering->numbers[number];
    transfer->unpacker->failed = true;
    return 0;
}

static int32_t unpack_reference(struct transfer *transfer, const struct numbering *numbering)
{
    return translate(transfer, numbering, unpack_count(transfer->unpacker));
}

/* Returns -1 if memory is short. */
static int merge_spread(struct transfer *transfer, struct spread *spread)
{
    struct unpacker *unpacker = transfer->unpacker;
    struct histogram_bucket buckets[HISTOGRAM_BUCKETS];
    struct spread more = {.count = unpack_count(unpacker), .histogram.buckets = buckets};
    more.sum = unpack_number(unpacker);
    for (enum spread_end end = 0; end < SPREAD_ENDS; end++)
        for (size_t i = 0; i < spread_extreme_count(&more); i++) {
            more.extremes[end][i].number = unpack_number(unpacker);
            more.extremes[end][i].rank = (int32_t)unpack_count(unpacker);
            more.extremes[end][i].host = unpack_reference(transfer, &transfer->reader.strings);
        }
    more.histogram.dropped_bits = unpack_count(unpacker) % 64;
    more.histogram.count = unpack_count(unpacker);
    unpacker->failed |= more.histogram.count > HISTOGRAM_BUCKETS;
    size_t size = more.histogram.count * sizeof *buckets;
    const void *bytes = unpacker->failed ? NULL : unpack_bytes(unpacker, size);
    if (!bytes)
        return 0;
    memcpy(buckets, bytes, size);
    return spread_merge(spread, &more);
}

/* Likewise. */
static int merge_row(struct transfer *transfer)
{
    struct unpacker *unpacker = transfer->unpacker;
    const struct runfile_reader *reader = &transfer->reader;
    struct summary_row part = {0};
    struct total *total = &part.total;
    total->region = unpack_reference(transfer, &reader->regions);
    total->group = unpack_reference(transfer, &reader->groups);
    uint64_t path = unpack_count(unpacker);
    total->path = path ? translate(transfer, &reader->paths, path - 1) : RESULT_NONE;
    total->flags = unpack_count(unpacker);
    total->calls = unpack_count(unpacker);
    total->untimed_calls = unpack_count(unpacker);
    part.machine = unpack_reference(transfer, &reader->machines);
    part.first_rank = (int32_t)unpack_count(unpacker);
    part.position = unpack_count(unpacker);
    part.columns = unpack_count(unpacker);
    bool has_spreads = unpack_count(unpacker);
    if (unpacker->failed)
        return 0;

    size_t count = result_value_count(reader->result, total->group);
    SCOPED_FREE struct value *values = array_new(2 * count, sizeof *values);
    if (!values)
        return -1;
    unpack_values(unpacker, values, 2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        values[i].reason = translate(transfer, &reader->strings, values[i].reason);
    total->inclusive = values;
    total->exclusive = values + count;
    struct summary_row *row = summary_add(transfer->summary, &part, has_spreads);
    for (size_t i = 0; row && has_spreads && i < summary_spread_count(reader->result, total->group);
         i++)
        if (merge_spread(transfer, &row->spreads[i]) < 0)
            return -1;
    return row ? 0 : -1;
}

int summary_merge_packed(struct summary *summary, struct unpacker *unpacker, struct error *err)
{
    struct transfer transfer = {summary, unpacker, {.result = summary->result, .err = err}};
    struct runfile_reader *reader = &transfer.reader;
    size_t size = unpack_count(unpacker);
    const char *text = unpack_bytes(unpacker, size);
    cJSON *header = text ? cJSON_ParseWithLength(text, size) : NULL;
    read_run(reader, header);
    read_definitions(reader, header);
    cJSON_Delete(header);
    for (size_t rows = unpack_count(unpacker); rows && !reader->failed && !unpacker->failed; rows--)
        if (merge_row(&transfer) < 0)
            reader_allocated(reader, NULL);
    reader_clear(reader);
    return reader->failed ? -1 : unpacker->failed ? error_set(err, "damaged summary") : 0;
}
