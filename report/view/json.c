/*
 * LIKWID's JSON layout: group, then region (or the group again), then table. Keys are sorted.
 * It is written piece by piece: a document of thousands of ranks would not fit a tree in memory.
 */
#include "base/json.h"
#include "base/array.h"
#include "report/view/banner.h"
#include "report/view/estimates.h"
#include "report/view/writers.h"

#include <limits.h>
#include <string.h>

struct likwid_layout {
    struct json json;
    const struct writer *writer;
};

/* A member of an object that is yet to be sorted. */
struct member {
    const char *key;
    size_t index;
    bool exclusive;
};

static int compare_members(const void *left, const void *right)
{
    return strcmp(((const struct member *)left)->key, ((const struct member *)right)->key);
}

static void put_series(struct json *json, const struct section_sheet *sheet,
                       const struct series *series)
{
    if (series->counter && sheet_is_multiplexed(sheet)) {
        json_open(json, "Coverage", '[');
        for (size_t i = 0; i < sheet->column_count; i++) {
            struct value value = series_at(series, i);
            json_number(json, NULL,
                        value.state == VALUE_MEASURED ? roundl(1e4L * value.coverage) / 1e4L : NAN);
        }
        json_close(json, ']');
    }
    if (series->counter)
        json_text(json, "Event", series->name);
    json_open(json, "Values", '[');
    for (size_t i = 0; i < sheet->column_count; i++)
        json_number(json, NULL, value_number(series_at(series, i)));
    json_close(json, ']');
}

static void put_statistics(struct json *json, const struct section_sheet *sheet,
                           const struct series *series, bool over_runs)
{
    static const char *const quartiles[] = {"%ile 25", "%ile 50", "%ile 75"};
    struct statistics of = series_statistics(sheet, series);
    if (!series->counter && !over_runs && sections_are_ranked(sheet->sections))
        for (size_t i = 0; i < ARRAY_LENGTH(quartiles); i++)
            json_number(json, quartiles[i], of.quartiles[i]);
    json_number(json, "Avg", of.mean);
    if (series->counter)
        json_text(json, "Event", series->name);
    json_number(json, "Max", of.maximum);
    json_number(json, "Min", of.minimum);
    json_number(json, over_runs ? "Std. dev." : "Sum", over_runs ? of.deviation : of.sum);
}

enum form { VALUES, STATISTICS, SPREAD };

static int put_table(struct likwid_layout *layout, const struct section_sheet *sheet,
                     const struct section_sheet *all, const struct series_kind *kind,
                     enum form form)
{
    struct json *json = &layout->json;
    static const char *const suffixes[] = {"", " STAT", " RUNS"};
    size_t count = kind->count(sheet);
    if (!count && !kind->is_raw)
        return 0;
    SCOPED(strlist_clear) struct strlist keys = {0};
    SCOPED_FREE struct member *members = array_new(count, sizeof *members);
    for (size_t i = 0; i < count; i++) {
        struct series series = kind->at(sheet, i);
        if (!members || strlist_addf(&keys, "%s%s", kind->is_raw ? series.counter : series.name,
                                     kind->is_raw ? "" : suffixes[form]) < 0)
            return error_no_memory(layout->writer->err);
        members[i] = (struct member){keys.items[i], i};
    }
    ARRAY_SORT(members, count, compare_members);
    char title[32];
    snprintf(title, sizeof title, "%s%s", kind->title, suffixes[form]);
    json_open(json, title, '{');
    for (size_t i = 0; i < count; i++) {
        size_t row = members[i].index;
        struct series series = kind->at(sheet, row);
        json_open(json, members[i].key, '{');
        if (form == VALUES)
            put_series(json, sheet, &series);
        else
            put_statistics(json, sheet, &series, form == SPREAD);
        if (form == STATISTICS && !kind->is_raw && all->column_count && sheet_is_ratio(sheet, row))
            json_number(json, "Total", value_number(all->metrics[row]));
        json_close(json, '}');
    }
    json_close(json, '}');
    return 0;
}

/* `runs` is empty unless the measurement was repeated, and `all` unless totals are shown. */
static int put_tables(struct likwid_layout *layout, const struct section_sheet *sheet,
                      const struct section_sheet *runs, const struct section_sheet *all,
                      const struct series_kind *kind)
{
    if (put_table(layout, sheet, all, kind, VALUES) < 0 ||
        (runs->column_count && put_table(layout, runs, all, kind, SPREAD) < 0))
        return -1;
    return shows_statistics(layout->writer, sheet) ? put_table(layout, sheet, all, kind, STATISTICS)
                                                   : 0;
}

static void put_columns(struct json *json, const struct section_sheet *sheet)
{
    struct balance balance;
    if (sections_are_ranked(sheet->sections) && sheet_balance(sheet, &balance)) {
        json_open(json, "Balance", '{');
        json_number(json, "Imbalance", balance.imbalance);
        json_number(json, "Slowest rank", balance.slowest.rank);
        json_close(json, '}');
    }
    json_open(json, "Columns", '[');
    for (size_t i = 0; i < sheet->column_count; i++) {
        char label[COLUMN_LABEL_SIZE];
        column_label(label, sheet->sections, sheet->columns[i].column);
        json_text(json, NULL, label);
    }
    json_close(json, ']');
}

static void put_region_info(struct json *json, const struct section_sheet *sheet)
{
    static const char *const keys[] = {"call count", "still open", "untimed calls"};
    struct series time = sheet_time(sheet);
    time.counter = NULL;
    json_open(json, "Region Info", '{');
    json_open(json, "RDTSC Runtime [s]", '{');
    put_series(json, sheet, &time);
    json_close(json, '}');
    for (size_t key = 0; key < ARRAY_LENGTH(keys); key++) {
        json_open(json, keys[key], '{');
        json_open(json, "Values", '[');
        for (size_t i = 0; i < sheet->column_count; i++) {
            const struct sheet_column *column = &sheet->columns[i];
            long double numbers[] = {column->flags & ROW_NO_CALLS ? NAN : column->calls,
                                     !!(column->flags & ROW_OPEN), column->untimed_calls};
            json_number(json, NULL, numbers[key]);
        }
        json_close(json, ']');
        json_close(json, '}');
    }
    json_close(json, '}');
}

static void put_span(struct json *json, const struct section_sheet *sheet)
{
    json_open(json, "Span", '[');
    for (size_t i = 0; i < sheet->column_count; i++)
        json_number(json, NULL, sheet_span(sheet, i));
    json_close(json, ']');
}

static int put_section(struct likwid_layout *layout, const struct member *member)
{
    struct json *json = &layout->json;
    const struct sections *sections = layout->writer->sections;
    const struct section *section = &sections->items[member->index];
    struct error *err = layout->writer->err;
    SCOPED(sheet_clear) struct section_sheet sheet = {0}, runs = {0}, all = {0};
    bool exclusive = member->exclusive;
    if (sheet_build(&sheet, sections, section, SHEET_BY_COLUMN, exclusive, err) < 0 ||
        (sections->repeats > 1 &&
         sheet_build(&runs, sections, section, SHEET_BY_REPEAT, exclusive, err) < 0) ||
        (shows_totals(layout->writer, &sheet) &&
         sheet_build(&all, sections, section, SHEET_TOTAL, exclusive, err) < 0))
        return -1;
    json_open(json, member->key, '{');
    put_columns(json, &sheet);
    if (put_tables(layout, &sheet, &runs, &all, &METRIC_SERIES) < 0 ||
        put_tables(layout, &sheet, &runs, &all, &RAW_SERIES) < 0)
        return -1;
    if (section->region->kind != REGION_PROGRAM)
        put_region_info(json, &sheet);
    if (sheet_has_other_span(&sheet))
        put_span(json, &sheet);
    json_close(json, '}');
    return 0;
}

static int put_group(struct likwid_layout *layout, const struct member *group)
{
    struct json *json = &layout->json;
    const struct sections *sections = layout->writer->sections;
    SCOPED(strlist_clear) struct strlist keys = {0};
    SCOPED_FREE struct member *members = array_new(2 * sections->count, sizeof *members);
    for (size_t i = 0; members && i < sections->count; i++) {
        const struct section *section = &sections->items[i];
        const char *name = section->region->kind == REGION_PROGRAM ? group->key : section->name;
        size_t forms = (size_t)section->group != group->index ? 0 : 1 + has_exclusive_form(section);
        for (size_t form = 0; form < forms; form++)
            if (strlist_addf(&keys, "%s%s", name, form ? " (exclusive)" : "") == 0)
                members[keys.count - 1] = (struct member){keys.items[keys.count - 1], i, form};
    }
    int status = members && !keys.failed ? 0 : error_no_memory(layout->writer->err);
    ARRAY_SORT(members, keys.count, compare_members);
    json_open(json, group->key, '{');
    for (size_t i = 0; i < keys.count && status == 0; i++)
        status = put_section(layout, &members[i]);
    json_close(json, '}');
    return status;
}

static void put_info(struct likwid_layout *layout)
{
    struct json *json = &layout->json;
    const struct sections *sections = layout->writer->sections;
    char clock[CLOCK_TEXT_SIZE];
    json_open(json, "Info", '{');
    if (sections->result->machine_count) {
        const struct result_machine *machine = sections->result->machines;
        json_text(json, "CPU clock:", view_format_clock(clock, machine));
        json_open(json, "CPU list", '[');
        for (size_t i = 0; i < sections->column_count; i++)
            if (sections->columns[i].cpu != RESULT_NONE)
                json_number(json, NULL, sections->columns[i].cpu);
        json_close(json, ']');
        json_text(json, "CPU name:", machine->cpu_name);
        json_text(json, "CPU type:", machine->cpu_type);
    }
    json_close(json, '}');
}

int write_json(const struct writer *writer)
{
    const struct result *result = writer->sections->result;
    struct likwid_layout layout = {{writer->out, INT_MAX}, writer};
    SCOPED(strlist_clear) struct strlist keys = {0};
    strlist_add(&keys, "Info");
    /* Two event strings are both called "Custom". */
    for (size_t i = 0; i < result->group_count; i++)
        if (strlist_find(&keys, result->groups[i].name) < 0)
            strlist_add(&keys, result->groups[i].name);
        else
            strlist_addf(&keys, "%s %zu", result->groups[i].name, i + 1);
    SCOPED_FREE struct member *members =
        keys.failed ? NULL : array_new(keys.count, sizeof *members);
    int status = members ? 0 : error_no_memory(writer->err);
    for (size_t i = 0; members && i < keys.count; i++)
        members[i] = (struct member){keys.items[i], i - 1};
    ARRAY_SORT(members, keys.count, compare_members);
    json_open(&layout.json, NULL, '{');
    for (size_t i = 0; i < keys.count && status == 0; i++)
        if (members[i].key == keys.items[0])
            put_info(&layout);
        else
            status = put_group(&layout, &members[i]);
    if (writer->estimates->count)
        estimates_write_json(writer->estimates, &layout.json);
    json_finish(&layout.json);
    return status;
}
