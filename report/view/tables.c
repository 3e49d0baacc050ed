/* LIKWID's tables for one region and group, as text or CSV. */
#include "base/escape.h"
#include "base/table.h"
#include "report/view/banner.h"
#include "report/view/outliers.h"
#include "report/view/writers.h"

enum part {
    REGION_INFO,
    RAW,
    RAW_STAT,
    METRIC,
    METRIC_STAT,
    TOTAL,
    COVERAGE,
    SPAN,
    BALANCE,
    OUTLIERS,
    SPREAD,
    PARTS
};

static const char *const PART_TITLES[PARTS] = {NULL,          "Raw",      "Raw STAT", "Metric",
                                               "Metric STAT", "Total",    "Coverage", "Span",
                                               "Balance",     "Outliers", "Spread"};

struct block {
    const struct writer *writer;
    struct section_sheet sheet;
    bool ranked, is_region;
    struct table tables[PARTS]; /* one without rows is left out */
};

static void start_heading(struct table *table, const char *first, bool with_counter)
{
    table_heading(table, first, with_counter ? "Counter" : NULL);
}

/* The heading of a table that has the sheet's columns. */
static void head_columns(struct table *table, const char *first, bool with_counter,
                         const struct section_sheet *sheet)
{
    start_heading(table, first, with_counter);
    for (size_t i = 0; i < sheet->column_count; i++) {
        char label[COLUMN_LABEL_SIZE];
        column_label(label, sheet->sections, sheet->columns[i].column);
        table_text(table, "%s", label);
    }
}

static void start_series(struct table *table, const struct series *series, const char *suffix)
{
    table_row(table);
    table_text(table, "%s%s", series->name, suffix);
    if (series->counter)
        table_text(table, "%s", series->counter);
}

static void add_calls(struct table *table, const struct section_sheet *sheet)
{
    for (size_t i = 0; i < sheet->column_count; i++)
        table_number(table, sheet->columns[i].calls);
}

static void add_open_row(struct table *table, const struct section_sheet *sheet,
                         const char *counter)
{
    if (!(sheet->section->flags & ROW_OPEN))
        return;
    start_series(table, &(struct series){"still open", counter}, "");
    for (size_t i = 0; i < sheet->column_count; i++)
        table_text(table, "%s", sheet->columns[i].flags & ROW_OPEN ? "yes" : "no");
}

static void fill_region_info(struct table *table, const struct section_sheet *sheet)
{
    struct series time = sheet_time(sheet);
    head_columns(table, "Region Info", false, sheet);
    table_heading(table, "RDTSC Runtime [s]");
    for (size_t i = 0; i < sheet->column_count; i++) {
        long double seconds = value_number(series_at(&time, i));
        if (isnan(seconds))
            table_number(table, seconds);
        else /* Six decimals would show a shorter time as 0. */
            table_figure(table, seconds > 0 && seconds < 5e-7L ? "%Le" : "%.6Lf", seconds);
    }
    table_heading(table, "call count");
    add_calls(table, sheet);
    add_open_row(table, sheet, NULL);
}

static void fill_values(struct table *table, const struct block *block,
                        const struct series_kind *kind)
{
    const struct section_sheet *sheet = &block->sheet;
    head_columns(table, kind->is_raw ? "Event" : "Metric", kind->is_raw, sheet);
    if (kind->is_raw && block->ranked && block->is_region) {
        start_series(table, &(struct series){"Region calls", "CTR"}, "");
        add_calls(table, sheet);
        add_open_row(table, sheet, "CTR");
    }
    for (size_t row = 0; row < kind->count(sheet); row++) {
        struct series series = kind->at(sheet, row);
        start_series(table, &series, "");
        for (size_t i = 0; i < sheet->column_count; i++) {
            long double number = value_number(series_at(&series, i));
            if (series.is_time && !isnan(number))
                table_figure(table, "%Le", number);
            else
                table_number(table, number);
        }
    }
}

static void add_call_statistics(struct table *table, const struct section_sheet *sheet)
{
    struct spread calls = sheet_calls(sheet);
    struct statistics of = spread_statistics(&calls, &(double){0});
    start_series(table, &(struct series){"Region calls", "CTR"}, " STAT");
    table_number(table, of.sum);
    table_number(table, of.minimum);
    table_number(table, of.maximum);
    table_number(table, of.mean);
}

static void fill_statistics(struct table *table, const struct block *block,
                            const struct series_kind *kind)
{
    static const char *const headings[] = {"Sum",     "Min",     "Max",    "Avg",
                                           "%ile 25", "%ile 50", "%ile 75"};
    size_t shown = block->ranked && !kind->is_raw ? 7 : 4;
    start_heading(table, kind->is_raw ? "Event" : "Metric", kind->is_raw);
    for (size_t i = 0; i < shown; i++)
        table_text(table, "%s", headings[i]);
    if (kind->is_raw && block->ranked && block->is_region)
        add_call_statistics(table, &block->sheet);
    for (size_t row = 0; row < kind->count(&block->sheet); row++) {
        struct series series = kind->at(&block->sheet, row);
        struct statistics of = series_statistics(&block->sheet, &series);
        long double numbers[] = {of.sum,          of.minimum,      of.maximum,     of.mean,
                                 of.quartiles[0], of.quartiles[1], of.quartiles[2]};
        start_series(table, &series, " STAT");
        for (size_t i = 0; i < shown; i++)
            table_number(table, numbers[i]);
    }
}

/* The rows have names of their own, so that no parser takes them for counts. */
static void fill_coverage(struct table *table, const struct section_sheet *sheet)
{
    head_columns(table, "Time counted", true, sheet);
    for (size_t row = 0; row < sheet_raw_count(sheet); row++) {
        struct series series = sheet_raw(sheet, row);
        if (series.is_time)
            continue;
        start_series(table, &series, " coverage [%]");
        for (size_t i = 0; i < sheet->column_count; i++) {
            struct value value = series_at(&series, i);
            if (value.state == VALUE_MEASURED)
                table_figure(table, "%.1f", 100 * value.coverage);
            else
                table_number(table, NAN);
        }
    }
}

static void fill_span(struct table *table, const struct section_sheet *sheet)
{
    head_columns(table, "Shared counters", false, sheet);
    table_heading(table, "Time covered [s]");
    for (size_t i = 0; i < sheet->column_count; i++)
        table_number(table, sheet_span(sheet, i));
}

static int fill_totals(struct table *table, const struct block *block)
{
    SCOPED(sheet_clear) struct section_sheet all = {0};
    if (sheet_build(&all, block->sheet.sections, block->sheet.section, SHEET_TOTAL, false,
                    block->writer->err) < 0)
        return -1;
    for (size_t row = 0; row < sheet_metric_count(&all); row++) {
        struct series series = sheet_metric(&all, row);
        if (!sheet_is_ratio(&all, row))
            continue;
        if (!table->rows)
            table_heading(table, "Ratio", "Of the summed counts");
        start_series(table, &series, " TOTAL");
        table_number(table, value_number(series_at(&series, 0)));
    }
    return 0;
}

static void fill_balance(struct table *table, const struct section_sheet *sheet)
{
    struct balance balance;
    if (!sheet_balance(sheet, &balance))
        return;
    table_heading(table, "Balance", "Value");
    table_heading(table, "Imbalance (max/mean runtime)");
    table_number(table, balance.imbalance);
    table_heading(table, "Slowest rank");
    table_number(table, balance.slowest.rank);
    table_heading(table, "Slowest rank's host",
                  result_string(sheet->sections->result, balance.slowest.host));
}

static int fill_spread(struct table *table, const struct block *block)
{
    static const char *const headings[] = {"Mean", "Std. dev.", "Spread [%]", "Min", "Max"};
    SCOPED(sheet_clear) struct section_sheet runs = {0};
    if (sheet_build(&runs, block->sheet.sections, block->sheet.section, SHEET_BY_REPEAT, false,
                    block->writer->err) < 0)
        return -1;
    table_row(table);
    table_text(table, "Totals of %zu runs", runs.column_count);
    for (size_t i = 0; i < 5; i++)
        table_text(table, "%s", headings[i]);
    size_t raw = sheet_raw_count(&runs);
    for (size_t row = 0; row < raw + sheet_metric_count(&runs); row++) {
        struct series series = row < raw ? sheet_raw(&runs, row) : sheet_metric(&runs, row - raw);
        struct statistics of = series_statistics(&runs, &series);
        start_series(table, &(struct series){series.name}, " RUNS");
        table_number(table, of.mean);
        table_number(table, of.deviation);
        table_number(table, 100 * of.deviation / fabsl(of.mean));
        table_number(table, of.minimum);
        table_number(table, of.maximum);
    }
    return 0;
}

static int fill(struct block *block)
{
    const struct section_sheet *sheet = &block->sheet;
    struct table *tables = block->tables;
    bool columns = !hides_columns(block->writer->options, sheet->column_count);
    bool statistics = shows_statistics(block->writer, sheet), metrics = sheet_metric_count(sheet);
    if (columns && block->is_region && !block->ranked)
        fill_region_info(&tables[REGION_INFO], sheet);
    if (columns)
        fill_values(&tables[RAW], block, &RAW_SERIES);
    if (columns && metrics)
        fill_values(&tables[METRIC], block, &METRIC_SERIES);
    if (columns && sheet_is_multiplexed(sheet))
        fill_coverage(&tables[COVERAGE], sheet);
    if (columns && sheet_has_other_span(sheet))
        fill_span(&tables[SPAN], sheet);
    if (shows_totals(block->writer, sheet) && fill_totals(&tables[TOTAL], block) < 0)
        return -1;
    if (block->ranked)
        fill_balance(&tables[BALANCE], sheet);
    if (block->ranked && !columns)
        outliers_fill(&tables[OUTLIERS], sheet);
    if (statistics)
        fill_statistics(&tables[RAW_STAT], block, &RAW_SERIES);
    if (statistics && metrics)
        fill_statistics(&tables[METRIC_STAT], block, &METRIC_SERIES);
    return sheet->sections->repeats > 1 ? fill_spread(&tables[SPREAD], block) : 0;
}

static const struct result_machine *machine_of(const struct section_sheet *sheet)
{
    return &sheet->sections->result->machines[sheet->columns[0].column->rank.machine];
}

static int write_text(const struct block *block)
{
    FILE *out = block->writer->out;
    const struct section *section = block->sheet.section;
    if (block->writer->options->banners && !block->ranked)
        view_write_banner(machine_of(&block->sheet), out);
    if (block->is_region) {
        fputs(block->ranked ? "Region: " : "Region ", out);
        escape_terminal(out, section->name);
        fputs(block->ranked ? "\n" : ", ", out);
    }
    fprintf(out, block->ranked ? "Group: %d" : "Group %d: ", section->group + 1);
    escape_line(out, "", block->ranked ? "" : block->sheet.group->name);
    for (const struct table *table = block->tables; table < block->tables + PARTS; table++) {
        if (table->rows < 2)
            continue;
        if (table_write_text(table, out, block->writer->err) < 0)
            return -1;
        putc('\n', out);
    }
    return 0;
}

static void add_info(struct table *table, const struct result_machine *machine)
{
    char clock[CLOCK_TEXT_SIZE];
    table_heading(table, "STRUCT", "Info", "3");
    table_heading(table, "CPU name:", machine->cpu_name);
    table_heading(table, "CPU type:", machine->cpu_type);
    table_heading(table, "CPU clock:", view_format_clock(clock, machine));
}

static int write_csv_part(const struct block *block, enum part part, size_t width)
{
    const struct writer *writer = block->writer;
    SCOPED(table_clear) struct table before = {0};
    if (part == RAW && !block->ranked)
        add_info(&before, machine_of(&block->sheet));
    table_heading(&before, "TABLE");
    if (block->is_region)
        table_text(&before, "Region %s", block->sheet.section->name);
    table_text(&before, "Group %d %s", block->sheet.section->group + 1, PART_TITLES[part]);
    table_text(&before, "%s", block->sheet.group->name);
    table_number(&before, block->tables[part].rows - 1);
    int status = table_write_csv(&before, width, writer->out, writer->err);
    /* LIKWID puts the region's records here, and leaves them out of the count. */
    if (status == 0 && part == RAW)
        status = table_write_csv(&block->tables[REGION_INFO], width, writer->out, writer->err);
    return status < 0 ? -1 : table_write_csv(&block->tables[part], width, writer->out, writer->err);
}

static int write_csv(const struct block *block)
{
    /* Parsers know an Info record by its number of fields, so only LIKWID's tables set it. */
    size_t width = 0;
    for (enum part part = RAW; part <= METRIC_STAT; part++)
        if (block->tables[part].columns > width)
            width = block->tables[part].columns;
    for (enum part part = RAW; part < PARTS; part++)
        if (block->tables[part].rows && write_csv_part(block, part, width) < 0)
            return -1;
    return 0;
}

int write_section_tables(const struct writer *writer, const struct section *section)
{
    struct block block = {writer, .ranked = sections_are_ranked(writer->sections),
                          .is_region = section->region->kind != REGION_PROGRAM};
    int status =
        sheet_build(&block.sheet, writer->sections, section, SHEET_BY_COLUMN, false, writer->err);
    if (status == 0)
        status = fill(&block);
    if (status == 0)
        status = writer->options->format == VIEW_CSV ? write_csv(&block) : write_text(&block);
    for (size_t i = 0; i < PARTS; i++)
        table_clear(&block.tables[i]);
    sheet_clear(&block.sheet);
    return status;
}
