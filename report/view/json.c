/*
 * LIKWID's JSON layout: group, then region (or the group again), then table. Keys are sorted.
 * It is written piece by piece: a document of thousands of ranks would not fit a tree in memory.
 */
#include "base/array.h"
#include "base/escape.h"
#include "report/view/banner.h"
#include "report/view/writers.h"

#include <stdlib.h>
#include <string.h>

struct json {
    const struct writer *writer;
    int depth;
    bool is_first;
    const struct sheet *all; /* the section's counts summed, where totals are shown; else NULL */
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

/* Starts a member, or with a NULL key an element, and returns the stream for its value. */
static FILE *next(struct json *json, const char *key)
{
    FILE *out = json->writer->out;
    if (json->depth)
        fprintf(out, "%s\n%*s", json->is_first ? "" : ",", 4 * json->depth, "");
    if (key) {
        escape_json(out, key);
        fputs(": ", out);
    }
    json->is_first = false;
    return out;
}

static void enter(struct json *json, const char *key, char bracket)
{
    putc(bracket, next(json, key));
    json->depth++;
    json->is_first = true;
}

static void leave(struct json *json, char bracket)
{
    json->depth--;
    if (!json->is_first)
        fprintf(json->writer->out, "\n%*s", 4 * json->depth, "");
    putc(bracket, json->writer->out);
    json->is_first = false;
}

static void put_number(struct json *json, const char *key, long double number)
{
    FILE *out = next(json, key);
    if (!isfinite((double)number))
        fputs("null", out);
    else if (fabsl(number) < 1e24L && number == floorl(number))
        fprintf(out, "%.0Lf", number);
    else
        fprintf(out, "%.15g", (double)number);
}

static void put_series(struct json *json, const struct sheet *sheet, const struct series *series)
{
    if (series->counter && sheet_is_multiplexed(sheet)) {
        enter(json, "Coverage", '[');
        for (size_t i = 0; i < sheet->column_count; i++) {
            struct value value = series_at(series, i);
            put_number(json, NULL,
                       value.state == VALUE_MEASURED ? roundl(1e4L * value.coverage) / 1e4L : NAN);
        }
        leave(json, ']');
    }
    if (series->counter)
        escape_json(next(json, "Event"), series->name);
    enter(json, "Values", '[');
    for (size_t i = 0; i < sheet->column_count; i++)
        put_number(json, NULL, value_number(series_at(series, i)));
    leave(json, ']');
}

static int put_statistics(struct json *json, const struct sheet *sheet, const struct series *series,
                          bool over_runs)
{
    static const char *const quartiles[] = {"%ile 25", "%ile 50", "%ile 75"};
    struct statistics of;
    if (series_statistics(&of, sheet, series, json->writer->err) < 0)
        return -1;
    if (!series->counter && !over_runs && sections_are_ranked(sheet->sections))
        for (size_t i = 0; i < ARRAY_LENGTH(quartiles); i++)
            put_number(json, quartiles[i], of.quartiles[i]);
    put_number(json, "Avg", of.mean);
    if (series->counter)
        escape_json(next(json, "Event"), series->name);
    put_number(json, "Max", of.maximum);
    put_number(json, "Min", of.minimum);
    put_number(json, over_runs ? "Std. dev." : "Sum", over_runs ? of.deviation : of.sum);
    return 0;
}

enum form { VALUES, STATISTICS, SPREAD };

static int put_table(struct json *json, const struct sheet *sheet, const struct series_kind *kind,
                     enum form form)
{
    static const char *const suffixes[] = {"", " STAT", " RUNS"};
    struct strlist keys = {0};
    size_t count = kind->count(sheet);
    struct member *members = calloc(count + 1, sizeof *members);
    for (size_t i = 0; members && i < count; i++) {
        struct series series = kind->at(sheet, i);
        if (strlist_addf(&keys, "%s%s", kind->is_raw ? series.counter : series.name,
                         kind->is_raw ? "" : suffixes[form]) == 0)
            members[i] = (struct member){keys.items[i], i};
        else
            break;
    }
    int status = members && !keys.failed ? 0 : error_no_memory(json->writer->err);
    if (status == 0 && (count || kind->is_raw)) {
        char title[32];
        snprintf(title, sizeof title, "%s%s", kind->title, suffixes[form]);
        qsort(members, count, sizeof *members, compare_members);
        enter(json, title, '{');
        for (size_t i = 0; i < count && status == 0; i++) {
            struct series series = kind->at(sheet, members[i].index);
            enter(json, members[i].key, '{');
            if (form == VALUES)
                put_series(json, sheet, &series);
            else
                status = put_statistics(json, sheet, &series, form == SPREAD);
            if (form == STATISTICS && !kind->is_raw && json->all &&
                sheet_is_ratio(sheet, members[i].index))
                put_number(json, "Total", value_number(json->all->metrics[members[i].index]));
            leave(json, '}');
        }
        leave(json, '}');
    }
    strlist_clear(&keys);
    free(members);
    return status;
}

/* `runs` is empty unless the measurement was repeated. */
static int put_tables(struct json *json, const struct sheet *sheet, const struct sheet *runs,
                      const struct series_kind *kind)
{
    if (put_table(json, sheet, kind, VALUES) < 0 ||
        (runs->column_count && put_table(json, runs, kind, SPREAD) < 0))
        return -1;
    return shows_statistics(json->writer, sheet) ? put_table(json, sheet, kind, STATISTICS) : 0;
}

static void put_columns(struct json *json, const struct sheet *sheet)
{
    struct balance balance;
    if (sections_are_ranked(sheet->sections) && sheet_balance(sheet, &balance)) {
        enter(json, "Balance", '{');
        put_number(json, "Imbalance", balance.imbalance);
        put_number(json, "Slowest rank", balance.slowest->rank);
        leave(json, '}');
    }
    enter(json, "Columns", '[');
    for (size_t i = 0; i < sheet->column_count; i++) {
        char label[COLUMN_LABEL_SIZE];
        column_label(label, sheet->sections, sheet->columns[i].column);
        escape_json(next(json, NULL), label);
    }
    leave(json, ']');
}

static void put_region_info(struct json *json, const struct sheet *sheet)
{
    static const char *const keys[] = {"call count", "still open", "untimed calls"};
    struct series time = sheet_time(sheet);
    time.counter = NULL;
    enter(json, "Region Info", '{');
    enter(json, "RDTSC Runtime [s]", '{');
    put_series(json, sheet, &time);
    leave(json, '}');
    for (size_t key = 0; key < ARRAY_LENGTH(keys); key++) {
        enter(json, keys[key], '{');
        enter(json, "Values", '[');
        for (size_t i = 0; i < sheet->column_count; i++) {
            const struct sheet_column *column = &sheet->columns[i];
            long double numbers[] = {column->flags & ROW_NO_CALLS ? NAN : column->calls,
                                     !!(column->flags & ROW_OPEN), column->untimed_calls};
            put_number(json, NULL, numbers[key]);
        }
        leave(json, ']');
        leave(json, '}');
    }
    leave(json, '}');
}

static void put_span(struct json *json, const struct sheet *sheet)
{
    enter(json, "Span", '[');
    for (size_t i = 0; i < sheet->column_count; i++)
        put_number(json, NULL, sheet_span(sheet, i));
    leave(json, ']');
}

static int put_section(struct json *json, const struct member *member)
{
    const struct sections *sections = json->writer->sections;
    const struct section *section = &sections->items[member->index];
    struct error *err = json->writer->err;
    struct sheet sheet, runs = {0}, all = {0};
    int status = sheet_build(&sheet, sections, section, SHEET_BY_COLUMN, member->exclusive, err);
    if (status == 0 && sections->repeats > 1)
        status = sheet_build(&runs, sections, section, SHEET_BY_REPEAT, member->exclusive, err);
    if (status == 0 && shows_totals(json->writer, &sheet))
        status = sheet_build(&all, sections, section, SHEET_TOTAL, member->exclusive, err);
    json->all = all.column_count ? &all : NULL;
    if (status == 0) {
        enter(json, member->key, '{');
        put_columns(json, &sheet);
        if (put_tables(json, &sheet, &runs, &METRIC_SERIES) < 0 ||
            put_tables(json, &sheet, &runs, &RAW_SERIES) < 0)
            status = -1;
        if (section->region->kind != REGION_PROGRAM)
            put_region_info(json, &sheet);
        if (sheet_has_other_span(&sheet))
            put_span(json, &sheet);
        leave(json, '}');
    }
    sheet_clear(&sheet);
    sheet_clear(&runs);
    sheet_clear(&all);
    json->all = NULL;
    return status;
}

static int put_group(struct json *json, const struct member *group)
{
    const struct sections *sections = json->writer->sections;
    struct strlist keys = {0};
    struct member *members = calloc(2 * sections->count + 1, sizeof *members);
    for (size_t i = 0; members && i < sections->count; i++) {
        const struct section *section = &sections->items[i];
        const char *name = section->region->kind == REGION_PROGRAM ? group->key : section->name;
        size_t forms = (size_t)section->group != group->index ? 0 : 1 + has_exclusive_form(section);
        for (size_t form = 0; form < forms; form++)
            if (strlist_addf(&keys, "%s%s", name, form ? " (exclusive)" : "") == 0)
                members[keys.count - 1] = (struct member){keys.items[keys.count - 1], i, form};
    }
    int status = members && !keys.failed ? 0 : error_no_memory(json->writer->err);
    if (status == 0)
        qsort(members, keys.count, sizeof *members, compare_members);
    enter(json, group->key, '{');
    for (size_t i = 0; i < keys.count && status == 0; i++)
        status = put_section(json, &members[i]);
    leave(json, '}');
    strlist_clear(&keys);
    free(members);
    return status;
}

static void put_info(struct json *json)
{
    const struct sections *sections = json->writer->sections;
    char clock[CLOCK_TEXT_SIZE];
    enter(json, "Info", '{');
    if (sections->result->machine_count) {
        const struct result_machine *machine = sections->result->machines;
        escape_json(next(json, "CPU clock:"), view_format_clock(clock, machine));
        enter(json, "CPU list", '[');
        for (size_t i = 0; i < sections->column_count; i++)
            if (sections->columns[i].place->cpu != RESULT_NONE)
                put_number(json, NULL, sections->columns[i].place->cpu);
        leave(json, ']');
        escape_json(next(json, "CPU name:"), machine->cpu_name);
        escape_json(next(json, "CPU type:"), machine->cpu_type);
    }
    leave(json, '}');
}

int write_json(const struct writer *writer)
{
    const struct result *result = writer->sections->result;
    struct json json = {writer};
    struct strlist keys = {0};
    strlist_add(&keys, "Info");
    /* Two event strings are both called "Custom". */
    for (size_t i = 0; i < result->group_count; i++)
        if (strlist_find(&keys, result->groups[i].name) < 0)
            strlist_add(&keys, result->groups[i].name);
        else
            strlist_addf(&keys, "%s %zu", result->groups[i].name, i + 1);
    struct member *members = keys.failed ? NULL : calloc(keys.count, sizeof *members);
    int status = members ? 0 : error_no_memory(writer->err);
    for (size_t i = 0; members && i < keys.count; i++)
        members[i] = (struct member){keys.items[i], i - 1};
    if (members)
        qsort(members, keys.count, sizeof *members, compare_members);
    enter(&json, NULL, '{');
    for (size_t i = 0; i < keys.count && status == 0; i++)
        if (members[i].key == keys.items[0])
            put_info(&json);
        else
            status = put_group(&json, &members[i]);
    leave(&json, '}');
    putc('\n', writer->out);
    strlist_clear(&keys);
    free(members);
    return status;
}
