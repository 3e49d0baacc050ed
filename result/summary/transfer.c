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

static void pack_run(const struct summary_run *run, struct packed *packed)
{
    pack_count(packed, run->origin.repeat);
    pack_count(packed, run->origin.rank);
    pack_count(packed, run->origin.machine);
    pack_count(packed, run->origin.position);
    pack_bytes(packed, run->total, run->size);
}

void summary_pack(const struct summary *summary, struct packed *packed)
{
    pack_definitions(summary->result, packed);
    pack_count(packed, summary->row_count);
    for (size_t i = 0; i < summary->row_count; i++) {
        const struct summary_row *row = &summary->rows[i];
        const uint64_t counts[] = {row->region,  row->group,           row->path + 1,
                                   row->columns, row->spreads != NULL, row->run_count};
        for (size_t n = 0; n < ARRAY_LENGTH(counts); n++)
            pack_count(packed, counts[n]);
        for (size_t run = 0; run < row->run_count; run++)
            pack_run(&row->runs[run], packed);
        for (size_t n = 0; row->spreads && n < summary_spread_count(summary->result, row->group);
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

/* Adds a run to the row that `total` names. NULL if memory is short, or the run is damaged. */
static struct summary_row *merge_run(struct transfer *transfer, struct total total)
{
    struct unpacker *unpacker = transfer->unpacker;
    size_t count = result_value_count(transfer->summary->result, total.group);
    SCOPED_FREE struct value *values = array_new(2 * count, sizeof *values);
    if (!values)
        return NULL;
    struct summary_origin origin = {(int32_t)unpack_count(unpacker)};
    origin.rank = (int32_t)unpack_count(unpacker);
    origin.machine = unpack_reference(transfer, &transfer->reader.machines);
    origin.position = unpack_count(unpacker);
    unpack_total(unpacker, &total, values, count);
    for (size_t i = 0; i < 2 * count; i++)
        values[i].reason = translate(transfer, &transfer->reader.strings, values[i].reason);
    return unpacker->failed ? NULL : summary_add(transfer->summary, &total, origin);
}

/* Returns -1 if memory is short. */
static int merge_row(struct transfer *transfer)
{
    struct unpacker *unpacker = transfer->unpacker;
    const struct runfile_reader *reader = &transfer->reader;
    struct total total = {unpack_reference(transfer, &reader->regions)};
    total.group = unpack_reference(transfer, &reader->groups);
    uint64_t path = unpack_count(unpacker);
    total.path = path ? translate(transfer, &reader->paths, path - 1) : RESULT_NONE;
    uint64_t columns = unpack_count(unpacker);
    bool has_spreads = unpack_count(unpacker);
    struct summary_row *row = NULL;
    for (size_t runs = unpack_count(unpacker); runs && !unpacker->failed; runs--)
        if (!(row = merge_run(transfer, total)) && !unpacker->failed)
            return -1;
    if (!row) {
        unpacker->failed = true;
        return 0;
    }
    row->columns += columns;
    for (size_t i = 0; has_spreads && i < summary_spread_count(reader->result, total.group); i++)
        if (!summary_spreads(transfer->summary, row) ||
            merge_spread(transfer, &row->spreads[i]) < 0)
            return -1;
    return 0;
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
