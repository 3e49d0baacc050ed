#include "report/view/sheet.h"

#include "base/array.h"
#include "result/metrics.h"

#include <stdlib.h>
#include <string.h>

/* Below this, rounding would not show a difference from 100%. */
static const float FULL_COVERAGE = 0.9995F;

const struct series_kind RAW_SERIES = {"Raw", true, sheet_raw_count, sheet_raw};
const struct series_kind METRIC_SERIES = {"Metric", false, sheet_metric_count, sheet_metric};

static size_t width_of(const struct section_sheet *sheet)
{
    return ROW_EVENTS + sheet->group->event_count;
}

static void add_to(struct section_sheet *sheet, size_t column, const struct value *values,
                   bool are_finished, bool beside)
{
    struct value *sum = &sheet->values[column * width_of(sheet)];
    if (!sheet->columns[column].has_values)
        memcpy(sum, values, width_of(sheet) * sizeof *sum);
    else if (!are_finished)
        return;
    else if (beside)
        values_add_beside(sum, values, width_of(sheet));
    else
        for (size_t i = 0; i < width_of(sheet); i++)
            value_add(&sum[i], values[i]);
    sheet->columns[column].has_values |= are_finished;
}

static void add_cell(struct section_sheet *sheet, size_t column, const struct section_cell *cell,
                     bool exclusive, bool beside)
{
    struct sheet_column *sum = &sheet->columns[column];
    sum->column = &sheet->sections->columns[cell->column];
    sum->calls += cell->total.calls;
    sum->untimed_calls += cell->total.untimed_calls;
    sum->flags |= cell->total.flags;
    add_to(sheet, column, exclusive ? cell->total.exclusive : cell->total.inclusive,
           !values_are_blank(cell->total.inclusive, width_of(sheet)), beside);
}

static void divide(struct section_sheet *sheet, size_t column, size_t parts)
{
    if (parts == 1)
        return;
    sheet->columns[column].calls /= parts;
    sheet->columns[column].untimed_calls /= parts;
    for (size_t i = 0; i < width_of(sheet); i++) {
        sheet->values[column * width_of(sheet) + i].number /= parts;
        sheet->values[column * width_of(sheet) + i].span /= (float)parts;
    }
}

static void fill_by_column(struct section_sheet *sheet, const struct section_cells *cells,
                           bool exclusive)
{
    for (size_t i = 0; i < cells->count; sheet->column_count++) {
        size_t first = i;
        for (; i < cells->count && cells->items[i].column == cells->items[first].column; i++)
            add_cell(sheet, sheet->column_count, &cells->items[i], exclusive, false);
        divide(sheet, sheet->column_count, i - first);
    }
}

static int fill_by_repeat(struct section_sheet *sheet, const struct section_cells *cells,
                          bool exclusive)
{
    SCOPED(keyset_clear) struct keyset repeats = {0};
    long column = 0;
    for (size_t i = 0; i < cells->count && column >= 0; i++) {
        const struct section_cell *cell = &cells->items[i];
        if ((column = keyset_add(&repeats, &cell->repeat, sizeof cell->repeat)) >= 0)
            add_cell(sheet, column, cell, exclusive, true);
    }
    sheet->column_count = repeats.count;
    return column < 0 ? -1 : 0;
}

static void average_columns(struct section_sheet *sheet)
{
    if (!sheet->column_count)
        return;
    for (size_t i = 1; i < sheet->column_count; i++) {
        sheet->columns[0].calls += sheet->columns[i].calls;
        sheet->columns[0].untimed_calls += sheet->columns[i].untimed_calls;
        sheet->columns[0].flags |= sheet->columns[i].flags;
        add_to(sheet, 0, &sheet->values[i * width_of(sheet)], sheet->columns[i].has_values, false);
    }
    divide(sheet, 0, sheet->column_count);
    sheet->column_count = 1;
}

static int derive_metrics(struct section_sheet *sheet, struct error *err)
{
    SCOPED_FREE struct metric_input *inputs = array_new(sheet->column_count, sizeof *inputs);
    SCOPED_FREE struct result_rank *ranks = array_new(sheet->column_count, sizeof *ranks);
    if (!inputs || !ranks)
        return error_no_memory(err);
    for (size_t i = 0; i < sheet->column_count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every column has had a cell. */
        struct column_rank rank = sheet->columns[i].column->rank;
        ranks[i] =
            (struct result_rank){.repeat = rank.repeat, .host = rank.host, .machine = rank.machine};
        inputs[i] = (struct metric_input){&ranks[i], &sheet->values[i * width_of(sheet)]};
    }
    int status = metrics_evaluate(sheet->sections->result, sheet->section->group, inputs,
                                  sheet->column_count, sheet->metrics, err);
    for (size_t i = 0; i < sheet->column_count; i++)
        metrics_show_events(sheet->group, &sheet->values[i * width_of(sheet)]);
    return status;
}

int sheet_build_from(struct section_sheet *sheet, const struct sections *sections,
                     const struct section *section, const struct section_cells *cells,
                     enum sheet_columns columns, bool exclusive, struct error *err)
{
    size_t most = columns == SHEET_BY_COLUMN || cells->count < (size_t)sections->repeats
                      ? cells->count
                      : (size_t)sections->repeats;
    *sheet = (struct section_sheet){sections, section, &sections->result->groups[section->group]};
    if (section->summary && columns == SHEET_BY_COLUMN)
        sheet->spreads = section->summary->spreads;
    sheet->columns = array_new(most, sizeof *sheet->columns);
    sheet->values = array_new(most * width_of(sheet), sizeof *sheet->values);
    sheet->metrics = array_new(most * sheet->group->metric_count, sizeof *sheet->metrics);
    sheet->room = array_new(most, sizeof *sheet->room);
    if (!sheet->columns || !sheet->values || !sheet->metrics || !sheet->room)
        return error_no_memory(err);
    if (columns == SHEET_BY_COLUMN)
        fill_by_column(sheet, cells, exclusive);
    else if (fill_by_repeat(sheet, cells, exclusive) < 0)
        return error_no_memory(err);
    if (columns == SHEET_TOTAL)
        average_columns(sheet);
    return derive_metrics(sheet, err);
}

int sheet_build(struct section_sheet *sheet, const struct sections *sections,
                const struct section *section, enum sheet_columns columns, bool exclusive,
                struct error *err)
{
    SCOPED(section_cells_clear) struct section_cells cells = {0};
    *sheet = (struct section_sheet){0};
    if (sections_load_cells(sections, section, &cells, err) < 0)
        return -1;
    return sheet_build_from(sheet, sections, section, &cells, columns, exclusive, err);
}

void sheet_clear(struct section_sheet *sheet)
{
    free(sheet->columns);
    free(sheet->values);
    free(sheet->metrics);
    free(sheet->room);
    *sheet = (struct section_sheet){0};
}

struct series sheet_time(const struct section_sheet *sheet)
{
    return (struct series){"Runtime (RDTSC) [s]", "TSC", sheet->values,
                           width_of(sheet),       true,  SUMMARY_VALUES + ROW_TIME};
}

size_t sheet_raw_count(const struct section_sheet *sheet)
{
    return sheet->group->event_count + !sheet->group->metric_count;
}

struct series sheet_raw(const struct section_sheet *sheet, size_t row)
{
    if (!sheet->group->metric_count && row-- == 0)
        return sheet_time(sheet);
    const struct result_event *event = &sheet->group->events[row];
    return (struct series){event->name, event->counter, &sheet->values[ROW_EVENTS + row],
                           width_of(sheet), .spread = SUMMARY_VALUES + ROW_EVENTS + row};
}

size_t sheet_metric_count(const struct section_sheet *sheet)
{
    return sheet->group->metric_count;
}

struct series sheet_metric(const struct section_sheet *sheet, size_t row)
{
    return (struct series){sheet->group->metrics[row].name, NULL, &sheet->metrics[row],
                           sheet->group->metric_count,
                           .spread = SUMMARY_VALUES + width_of(sheet) + row};
}

static void add_point(struct spread *spread, const struct sheet_column *column, long double number)
{
    const struct column_rank *rank = &column->column->rank;
    spread_add(spread, (struct spread_point){number, rank->rank, rank->host});
}

void series_add_to(const struct section_sheet *sheet, const struct series *series,
                   struct spread *spread)
{
    for (size_t i = 0; i < sheet->column_count; i++)
        if (series_at(series, i).state == VALUE_MEASURED)
            add_point(spread, &sheet->columns[i], series_at(series, i).number);
}

void sheet_add_calls(const struct section_sheet *sheet, struct spread *spread)
{
    for (size_t i = 0; i < sheet->column_count; i++)
        add_point(spread, &sheet->columns[i], sheet->columns[i].calls);
}

static bool are_of_one_rank(const struct sheet_column *a, const struct sheet_column *b)
{
    return a->column->rank.rank == b->column->rank.rank &&
           a->column->rank.occurrence == b->column->rank.occurrence;
}

void sheet_add_rank_times(const struct section_sheet *sheet, struct spread *spread)
{
    struct series time = sheet_time(sheet);
    for (size_t i = 0; i < sheet->column_count;) {
        const struct sheet_column *first = &sheet->columns[i];
        long double longest = NAN;
        for (; i < sheet->column_count && are_of_one_rank(first, &sheet->columns[i]); i++)
            longest = fmaxl(longest, value_number(series_at(&time, i)));
        if (!isnan(longest))
            add_point(spread, first, longest);
    }
}

struct statistics series_statistics(const struct section_sheet *sheet, const struct series *series)
{
    return sheet->spreads
               ? spread_statistics(&sheet->spreads[series->spread], &(double){0})
               : statistics_of(series->values, sheet->column_count, series->stride, sheet->room);
}

struct spread series_spread(const struct section_sheet *sheet, const struct series *series)
{
    struct spread spread = {0};
    if (sheet->spreads)
        return sheet->spreads[series->spread];
    series_add_to(sheet, series, &spread);
    return spread;
}

struct spread sheet_calls(const struct section_sheet *sheet)
{
    struct spread spread = {0};
    if (sheet->spreads)
        return sheet->spreads[SUMMARY_CALLS];
    sheet_add_calls(sheet, &spread);
    return spread;
}

bool sheet_is_multiplexed(const struct section_sheet *sheet)
{
    for (size_t i = 0; i < sheet->column_count * width_of(sheet); i++)
        if (sheet->values[i].state == VALUE_MEASURED && sheet->values[i].coverage < FULL_COVERAGE)
            return true;
    return false;
}

long double sheet_span(const struct section_sheet *sheet, size_t column)
{
    float span = 0;
    for (size_t i = ROW_EVENTS; i < width_of(sheet); i++)
        span = fmaxf(span, sheet->values[column * width_of(sheet) + i].span);
    return span > 0 ? span : NAN;
}

bool sheet_has_other_span(const struct section_sheet *sheet)
{
    static const long double TOLERANCE = 0.02L, LEAST_SECONDS = 0.001L;
    for (size_t i = 0; i < sheet->column_count; i++) {
        long double time = sheet->values[i * width_of(sheet) + ROW_TIME].number;
        if (fabsl(sheet_span(sheet, i) - time) > fmaxl(TOLERANCE * time, LEAST_SECONDS))
            return true;
    }
    return false;
}

bool sheet_is_ratio(const struct section_sheet *sheet, size_t metric)
{
    return metrics_is_ratio(sheet->sections->result, sheet->section->group, metric);
}

bool sheet_balance(const struct section_sheet *sheet, struct balance *balance)
{
    struct spread times = {0};
    if (sheet->spreads)
        times = sheet->spreads[SUMMARY_RANK_TIME];
    else
        sheet_add_rank_times(sheet, &times);
    balance->slowest = times.extremes[SPREAD_HIGH][0];
    balance->imbalance = times.sum > 0 ? balance->slowest.number * times.count / times.sum : NAN;
    return times.count > 1 && balance->slowest.number >= 0;
}
