#include "report/html/measurements.h"

#include "base/array.h"
#include "report/digest/ledger.h"
#include "report/digest/presence.h"
#include "report/digest/remarks.h"
#include "report/html/series.h"
#include "report/waits.h"

#include <stdlib.h>

enum {
    SERIES_ROOM = 15000000,
    ROOM_FOR_CALLS_AND_TIMES = 7, /* of one record: these come before any event or metric */
    PLOT_DIGITS = 4,
};

struct measurements_writer {
    const struct digest *digest;
    struct json *json;
    struct series_store store;
    struct presence presence;
    struct remarks remarks;
    int digits;
    size_t records_left;
    struct value *scratch; /* room for any series that is not in a ledger */
};

static int digits_for(size_t value_count)
{
    return value_count < 500000 ? 6 : value_count < 3000000 ? 4 : 3;
}

static long add_scratch(struct measurements_writer *writer, size_t count, int digits, size_t limit)
{
    return series_add(&writer->store, writer->scratch, count, 1, digits, limit);
}

static void write_column(struct measurements_writer *writer, const struct entry *entry,
                         const struct ledger *ledger, enum scope scope, size_t column)
{
    struct column_summary places = ledger_summarize(&ledger->places, scope, column);
    struct column_summary runs = ledger_summarize(&ledger->runs, scope, column);
    size_t reserved = column < LEDGER_EVENTS ? 0 : writer->records_left * ROOM_FOR_CALLS_AND_TIMES;
    long series = series_add(&writer->store, ledger_value(&ledger->places, scope, 0, column),
                             ledger->places.count, ledger->places.width,
                             column < LEDGER_TIME ? SERIES_EXACT : writer->digits,
                             reserved < SERIES_ROOM ? SERIES_ROOM - reserved : 0);
    const double numbers[] = {
        (double)places.count,
        column == LEDGER_TIME ? places.sum / (double)ledger->runs.count : runs.mean,
        places.mean,
        places.minimum,
        places.maximum,
        (double)entry_place(entry, places.highest),
        runs.mean,
        runs.deviation,
        places.coverage,
        (double)series,
        ledger->runs.count > 1 ? ledger_peak(ledger, scope, column) : places.maximum,
    };
    json_open(writer->json, NULL, '[');
    for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++)
        json_number(writer->json, NULL, numbers[i]);
    if (places.reason)
        json_text(writer->json, NULL,
                  result_string(writer->digest->result, (int32_t)places.reason));
    json_close(writer->json, ']');
}

static void write_entry(struct measurements_writer *writer, const struct entry *entry,
                        const struct ledger *ledger)
{
    static const char *const scope_names[] = {"inclusive", "exclusive"};
    struct json *json = writer->json;
    writer->records_left -= entry->count;
    for (size_t i = 0; i < entry->count; i++)
        writer->scratch[i] = value_measured(entry_place(entry, i));
    json_open(json, NULL, '{');
    json_number(json, "region", entry->region);
    json_number(json, "group", entry->group);
    json_number(json, "flags", entry->flags);
    json_number(json, "runs", (double)ledger->runs.count);
    json_number(json, "count", (double)entry->count);
    json_number(json, "weight", entry_weight(entry));
    json_number(json, "places",
                (double)add_scratch(writer, entry->count, SERIES_EXACT, SERIES_ROOM));
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        json_open(json, scope_names[scope], '[');
        for (size_t column = 0; column < ledger->places.width; column++)
            write_column(writer, entry, ledger, scope, column);
        json_close(json, ']');
    }
    json_close(json, '}');
}

static int weightier_first(const void *left, const void *right)
{
    const struct entry *a = *(const struct entry *const *)left;
    const struct entry *b = *(const struct entry *const *)right;
    return a->time != b->time ? (a->time > b->time ? -1 : 1) : (a > b) - (a < b);
}

static int write_entries(struct measurements_writer *writer, struct error *err)
{
    const struct digest *digest = writer->digest;
    const struct entry **order = calloc(digest->entry_count + 1, sizeof *order);
    if (!order)
        return error_no_memory(err);
    for (size_t i = 0; i < digest->entry_count; i++)
        order[i] = &digest->entries[i];
    qsort(order, digest->entry_count, sizeof *order, weightier_first);

    int status = 0;
    json_open(writer->json, "entries", '[');
    for (size_t i = 0; status == 0 && i < digest->entry_count; i++) {
        struct ledger ledger;
        status = ledger_fill(&ledger, digest, order[i], err);
        if (status == 0) {
            write_entry(writer, order[i], &ledger);
            status = remarks_add_entry(&writer->remarks, order[i], &ledger, err);
        }
        ledger_clear(&ledger);
    }
    json_close(writer->json, ']');
    free(order);
    return status;
}

static void write_stacks(struct measurements_writer *writer)
{
    const struct calltree *tree = &writer->digest->calltree;
    struct json *json = writer->json;
    json_open(json, "stacks", '[');
    for (const struct calltree_stack *stack = tree->stacks;
         stack < tree->stacks + tree->stack_count; stack++) {
        size_t count = stack->share_count;
        json_open(json, NULL, '{');
        json_number(json, "path", stack->path);
        json_number(json, "time", stack->time / (double)writer->presence.of_path[stack->path]);
        json_number(json, "count", (double)count);
        for (size_t i = 0; i < count; i++)
            writer->scratch[i] = value_measured(stack->shares[i].place);
        json_number(json, "places", (double)add_scratch(writer, count, SERIES_EXACT, SERIES_ROOM));
        for (size_t i = 0; i < count; i++)
            writer->scratch[i] = value_measured(stack->shares[i].time);
        json_number(json, "times", (double)add_scratch(writer, count, writer->digits, SERIES_ROOM));
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_edges(const struct digest *digest, const size_t *runs, struct json *json)
{
    json_open(json, "edges", '[');
    for (size_t i = 0; i < digest->calltree.edge_count; i++) {
        const struct calltree_edge *edge = &digest->calltree.edges[i];
        double repeats = fmin((double)runs[edge->caller], (double)runs[edge->callee]);
        json_open(json, NULL, '{');
        json_number(json, "caller", edge->caller);
        json_number(json, "callee", edge->callee);
        json_number(json, "calls", edge->uncounted ? NAN : (double)edge->calls / repeats);
        json_number(json, "time", edge->time / repeats);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_curve(struct measurements_writer *writer, const struct curve *curve)
{
    const struct result_group *group = &writer->digest->result->groups[curve->group];
    struct json *json = writer->json;
    json_open(json, NULL, '{');
    json_number(json, "group", curve->group);
    json_number(json, "firstPlace", (double)curve->first_place);
    json_number(json, "intervalsPerPoint", (double)curve->intervals_per_point);
    json_open(json, "ends", '[');
    for (size_t i = 0; i < curve->point_count; i++)
        json_number(json, NULL, curve->ends[i]);
    json_close(json, ']');
    json_open(json, "lines", '[');
    const struct value *next = curve->values;
    for (size_t place = 0; place < curve->place_count; place++) {
        json_open(json, NULL, '[');
        for (size_t i = 0; i < group->event_count + group->metric_count; i++) {
            long line =
                series_add(&writer->store, next, curve->point_count, 1, PLOT_DIGITS, SIZE_MAX);
            json_number(json, NULL, (double)line);
            next += curve->point_count;
        }
        json_close(json, ']');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_traffic(struct measurements_writer *writer)
{
    const struct traffic *traffic = &writer->digest->traffic;
    size_t side = ((traffic->rank_count - 1) >> traffic->shift) + 1;
    json_open(writer->json, "traffic", '{');
    json_number(writer->json, "ranks", (double)traffic->rank_count);
    json_number(writer->json, "block", (double)(1U << traffic->shift));
    for (int bytes = 0; bytes < 2; bytes++) {
        for (size_t i = 0; i < side * side; i++) {
            const struct traffic_cell *cell = &traffic->cells[i / side][i % side];
            writer->scratch[i] = value_measured(
                ceil((bytes ? cell->bytes : cell->messages) / (double)traffic->runs.count));
        }
        json_number(writer->json, bytes ? "bytes" : "messages",
                    (double)add_scratch(writer, side * side, SERIES_EXACT, SIZE_MAX));
    }
    json_close(writer->json, '}');
}

static int write_remarks(struct measurements_writer *writer, struct error *err)
{
    const struct remarks *remarks = &writer->remarks;
    struct json *json = writer->json;
    if (remarks_finish(&writer->remarks, writer->digest, err) < 0)
        return -1;
    json_open(json, "remarks", '[');
    for (const struct remark *it = remarks->items; it < remarks->items + remarks->count; it++) {
        json_open(json, NULL, '{');
        json_text(json, "title", it->title);
        json_text(json, "text", it->text);
        json_text(json, "topic", REMARK_TOPIC_WORDS[it->topic]);
        json_open(json, "regions", '[');
        for (size_t i = 0; i < it->region_count; i++)
            json_number(json, NULL, it->regions[i]);
        json_close(json, ']');
        json_close(json, '}');
    }
    json_close(json, ']');
    return 0;
}

int measurements_write(const struct digest *digest, struct json *json, struct error *err)
{
    struct measurements_writer writer = {digest, json};
    size_t value_count = 0;
    for (size_t i = 0; i < digest->entry_count; i++) {
        const struct entry *entry = &digest->entries[i];
        writer.records_left += entry->count;
        value_count += entry->count * ledger_width(&digest->result->groups[entry->group]);
    }
    writer.digits = digits_for(value_count);
    struct value *scratch = calloc(
        digest->place_count + (size_t)TRAFFIC_MOST_BLOCKS * TRAFFIC_MOST_BLOCKS, sizeof *scratch);
    writer.scratch = scratch;
    int status = scratch ? write_entries(&writer, err) : error_no_memory(err);
    if (status == 0)
        status = write_remarks(&writer, err);
    if (status == 0)
        status = presence_count(&writer.presence, digest, err);
    if (status == 0)
        status = waits_write_json(&digest->waits, json, err);
    if (status == 0) {
        write_stacks(&writer);
        write_edges(digest, writer.presence.of_region, json);
        json_open(json, "runsOfRegion", '[');
        for (size_t i = 0; i < digest->result->region_count; i++)
            json_number(json, NULL, (double)writer.presence.of_region[i]);
        json_close(json, ']');
        json_open(json, "curves", '[');
        for (size_t i = 0; i < digest->curves.count; i++)
            write_curve(&writer, &digest->curves.items[i]);
        json_close(json, ']');
        json_number(json, "omittedCurves", (double)digest->curves.omitted);
        if (digest->traffic.cells)
            write_traffic(&writer);
        json_number(json, "digits", writer.digits);
        status = series_write(&writer.store, json, err);
    }
    series_clear(&writer.store);
    presence_clear(&writer.presence);
    remarks_clear(&writer.remarks);
    free(scratch);
    return status;
}
