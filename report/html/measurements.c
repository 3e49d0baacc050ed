#include "report/html/measurements.h"

#include "base/array.h"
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
    const struct selection *selection;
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

/* A row of the digest, as the page has it. */
struct page_row {
    size_t number;
    const struct selection *selection;
    struct ledger runs, places; /* only the places that are selected */
    struct figures figures;     /* of all */
    long double *room;          /* for each run */
};

static void page_row_clear(struct page_row *row)
{
    ledger_clear(&row->runs);
    ledger_clear(&row->places);
    figures_clear(&row->figures);
    free(row->room);
}

static int add_places(const struct ledger *places, void *context, struct error *err)
{
    struct page_row *row = context;
    for (size_t i = 0; i < places->count; i++)
        if (row->selection->places[places->lines[i].place] != RESULT_NONE &&
            ledger_copy_line(&row->places, places, i) < 0)
            return error_no_memory(err);
    return figures_add(&row->figures, places, err);
}

/* About how many of a row's places are selected. */
static size_t record_count(const struct measurements_writer *writer, size_t row)
{
    const struct digest *digest = writer->digest;
    return digest->summary.rows[row].columns * writer->selection->place_count /
           digest->lineup.place_count;
}

static void write_column(struct measurements_writer *writer, const struct page_row *row,
                         enum scope scope, size_t column)
{
    struct column_figures places = figures_of(&row->figures, scope, column);
    struct statistics runs = ledger_statistics(&row->runs, scope, column, row->room);
    size_t reserved = column < LEDGER_EVENTS ? 0 : writer->records_left * ROOM_FOR_CALLS_AND_TIMES;
    long series = row->places.count
                      ? series_add(&writer->store, ledger_value(&row->places, scope, 0, column),
                                   row->places.count, SCOPE_COUNT * row->places.width,
                                   column < LEDGER_TIME ? SERIES_EXACT : writer->digits,
                                   reserved < SERIES_ROOM ? SERIES_ROOM - reserved : 0)
                      : -1;
    const double numbers[] = {
        (double)places.count,
        column == LEDGER_TIME ? places.sum / (double)row->runs.count : (double)runs.mean,
        places.mean,
        places.minimum,
        places.maximum,
        (double)runs.mean,
        (double)runs.deviation,
        places.coverage,
        (double)series,
        places.peak,
    };
    json_open(writer->json, NULL, '[');
    for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++)
        json_number(writer->json, NULL, numbers[i]);
    if (places.reason)
        json_text(writer->json, NULL,
                  result_string(writer->digest->result, (int32_t)places.reason));
    json_close(writer->json, ']');
}

static void write_entry(struct measurements_writer *writer, const struct page_row *row)
{
    static const char *const scope_names[] = {"inclusive", "exclusive"};
    const struct summary_row *sums = row->figures.row;
    struct json *json = writer->json;
    writer->records_left -= record_count(writer, row->number);
    for (size_t i = 0; i < row->places.count; i++)
        writer->scratch[i] = value_measured(writer->selection->places[row->places.lines[i].place]);
    json_open(json, NULL, '{');
    json_number(json, "region", sums->region);
    json_number(json, "group", sums->group);
    json_number(json, "flags", sums->flags);
    json_number(json, "runs", (double)sums->run_count);
    json_number(json, "count", (double)sums->columns);
    json_number(json, "weight", digest_weight(writer->digest, row->number));
    json_number(json, "listed", (double)row->places.count);
    json_number(json, "places",
                (double)add_scratch(writer, row->places.count, SERIES_EXACT, SERIES_ROOM));
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        json_open(json, scope_names[scope], '[');
        for (size_t column = 0; column < row->runs.width; column++)
            write_column(writer, row, scope, column);
        json_close(json, ']');
    }
    json_close(json, '}');
}

static int write_row(struct measurements_writer *writer, size_t number, struct error *err)
{
    const struct digest *digest = writer->digest;
    const struct summary_row *sums = &digest->summary.rows[number];
    SCOPED(page_row_clear)
    struct page_row row = {number,
                           writer->selection,
                           ledger_new(digest, number),
                           ledger_new(digest, number),
                           {sums},
                           array_new(sums->run_count, sizeof *row.room)};
    if (!row.room)
        return error_no_memory(err);
    if (ledger_fill_runs(&row.runs, digest, number, err) < 0 ||
        ledger_visit_places(digest, number, add_places, &row, err) < 0)
        return -1;
    write_entry(writer, &row);
    return remarks_add_row(&writer->remarks, digest, number, &row.figures, err);
}

static int write_entries(struct measurements_writer *writer, struct error *err)
{
    int status = 0;
    json_open(writer->json, "entries", '[');
    for (size_t i = 0; status == 0 && i < writer->digest->entry_count; i++)
        status = write_row(writer, writer->selection->rows[i], err);
    json_close(writer->json, ']');
    return status;
}

/* The scratch gets the stack's selected places, each followed by its time. */
static int write_stack(struct measurements_writer *writer, size_t number, struct error *err)
{
    const struct calltree_stack *stack = &writer->digest->calltree.stacks[number];
    SCOPED(cell_reader_clear)
    struct cell_reader reader = digest_stack_cells(writer->digest, number);
    struct json *json = writer->json;
    struct section_cell cell;
    struct value time[2], *pairs = writer->scratch;
    size_t count = 0;
    int status;
    while ((status = cell_reader_next(&reader, &cell, time, err)) > 0)
        if (writer->selection->places[cell.column] != RESULT_NONE) {
            pairs[2 * count] = value_measured(writer->selection->places[cell.column]);
            pairs[2 * count++ + 1] = *time;
        }
    json_open(json, NULL, '{');
    json_number(json, "path", stack->path);
    json_number(json, "time", stack->time / (double)writer->presence.of_path[stack->path]);
    json_number(json, "listed", (double)count);
    json_number(json, "places",
                (double)series_add(&writer->store, pairs, count, 2, SERIES_EXACT, SERIES_ROOM));
    json_number(
        json, "times",
        (double)series_add(&writer->store, pairs + 1, count, 2, writer->digits, SERIES_ROOM));
    json_close(json, '}');
    return status;
}

static int write_stacks(struct measurements_writer *writer, struct error *err)
{
    int status = 0;
    json_open(writer->json, "stacks", '[');
    for (size_t i = 0; status == 0 && i < writer->digest->calltree.stack_count; i++)
        status = write_stack(writer, i, err);
    json_close(writer->json, ']');
    return status;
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
    json_number(json, "firstPlace", writer->selection->places[curve->first_place]);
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

static void write_curves(struct measurements_writer *writer)
{
    const struct curves *curves = &writer->digest->curves;
    size_t omitted = curves->omitted;
    json_open(writer->json, "curves", '[');
    for (size_t i = 0; i < curves->count; i++)
        if (writer->selection->places[curves->items[i].first_place] == RESULT_NONE)
            omitted++;
        else
            write_curve(writer, &curves->items[i]);
    json_close(writer->json, ']');
    json_number(writer->json, "omittedCurves", (double)omitted);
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
    if (remarks_finish(&writer->remarks, writer->digest, &writer->selection->tenancy, err) < 0)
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

int measurements_write(const struct digest *digest, const struct selection *selection,
                       struct json *json, struct error *err)
{
    struct measurements_writer writer = {digest, selection, json};
    size_t value_count = 0;
    for (size_t i = 0; i < digest->entry_count; i++) {
        writer.records_left += record_count(&writer, i);
        value_count += record_count(&writer, i) * ledger_new(digest, i).width;
    }
    writer.digits = digits_for(value_count);
    struct value *scratch =
        calloc(2 * selection->place_count + (size_t)TRAFFIC_MOST_BLOCKS * TRAFFIC_MOST_BLOCKS,
               sizeof *scratch);
    writer.scratch = scratch;
    int status = scratch ? write_entries(&writer, err) : error_no_memory(err);
    if (status == 0)
        status = write_remarks(&writer, err);
    if (status == 0)
        status = presence_count(&writer.presence, digest, err);
    if (status == 0)
        status = waits_write_json(&digest->waits, json, err);
    if (status == 0)
        status = write_stacks(&writer, err);
    if (status == 0) {
        write_edges(digest, writer.presence.of_region, json);
        json_open(json, "runsOfRegion", '[');
        for (size_t i = 0; i < digest->result->region_count; i++)
            json_number(json, NULL, (double)writer.presence.of_region[i]);
        json_close(json, ']');
        write_curves(&writer);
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
