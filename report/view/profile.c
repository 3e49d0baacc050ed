/* Many functions, or a tree of regions, at a glance: one row each, totalled over the columns. */
#include "base/array.h"
#include "base/escape.h"
#include "base/table.h"
#include "report/view/writers.h"

#include <stdlib.h>

enum { DEEPEST_INDENT = 32 };

struct profile_view {
    const struct writer *writer;
    int32_t group;
    bool exclusive, has_untimed;
    struct section_sheet *sheets;
    size_t count;
};

static int compare_times(const void *left, const void *right)
{
    const struct section_sheet *a = left, *b = right;
    long double first = a->values[ROW_TIME].number, second = b->values[ROW_TIME].number;
    return first != second ? (first < second) - (first > second) : (int)(a->section - b->section);
}

static int collect(struct profile_view *profile)
{
    const struct writer *writer = profile->writer;
    for (size_t i = 0; i < writer->sections->count; i++) {
        const struct section *section = &writer->sections->items[i];
        if (section->group != profile->group || !has_exclusive_form(section))
            continue;
        /* Only the tree shows which line an inlined routine is a part of. */
        if (section->region->role == REGION_INLINED && !writer->options->tree)
            continue;
        struct section_sheet *sheet = ARRAY_APPEND(profile->sheets, profile->count);
        if (!sheet)
            return error_no_memory(writer->err);
        if (sheet_build(sheet, writer->sections, section, SHEET_TOTAL, profile->exclusive,
                        writer->err) < 0)
            return -1;
        profile->has_untimed |= sheet->columns[0].untimed_calls > 0;
    }
    if (!writer->options->tree)
        ARRAY_SORT(profile->sheets, profile->count, compare_times);
    return 0;
}

static void add_name(struct table *table, const struct view_options *options,
                     const struct section *section)
{
    const char *open = section->flags & ROW_OPEN ? " (still open)" : "";
    int indent = 2 * (section->depth < DEEPEST_INDENT ? (int)section->depth : DEEPEST_INDENT);
    if (options->tree && options->format == VIEW_TEXT)
        table_label(table, "%*s%s%s", indent, "", section->region->name, open);
    else
        table_label(table, "%s%s", section->name, open);
}

/* The raw table has the calls and the time, and the metric table need not repeat them. */
static void add_row(struct table *table, const struct profile_view *profile,
                    const struct section_sheet *sheet, const struct series_kind *kind)
{
    const struct sheet_column *total = &sheet->columns[0];
    table_row(table);
    add_name(table, profile->writer->options, sheet->section);
    if (kind->is_raw) {
        table_number(table, total->flags & ROW_NO_CALLS ? NAN : total->calls);
        if (profile->has_untimed)
            table_number(table, total->untimed_calls);
        table_number(table, value_number(sheet->values[ROW_TIME]));
    }
    for (size_t i = 0; i < kind->count(sheet); i++) {
        struct series series = kind->at(sheet, i);
        if (!series.is_time)
            table_number(table, value_number(series_at(&series, 0)));
    }
}

static void add_heading(struct table *table, const struct profile_view *profile,
                        const struct series_kind *kind)
{
    table_heading(table, profile->writer->options->tree ? "Region" : "Function");
    if (kind->is_raw) {
        table_text(table, "Calls");
        if (profile->has_untimed)
            table_text(table, "Untimed calls");
        table_text(table, "Runtime [s]");
    }
    for (size_t i = 0; i < kind->count(profile->sheets); i++) {
        struct series series = kind->at(profile->sheets, i);
        if (!series.is_time)
            table_text(table, "%s", series.name);
    }
}

/* The clock's samples have no counts, and so no metrics but the time. */
static bool is_bare_sample(const struct section_sheet *sheet)
{
    for (size_t i = 0; i < sheet->group->event_count; i++)
        if (sheet->values[ROW_EVENTS + i].state != VALUE_ABSENT)
            return false;
    return sheet->section->region->kind == REGION_SAMPLE;
}

static int write_table(const struct profile_view *profile, const struct series_kind *kind)
{
    const struct writer *writer = profile->writer;
    const char *subject = writer->options->tree ? "Tree" : "Functions";
    const char *form = profile->exclusive ? "exclusive" : "inclusive";
    bool csv = writer->options->format == VIEW_CSV;
    SCOPED(table_clear) struct table table = {0};
    if (csv) {
        table_heading(&table, "TABLE");
        table_text(&table, "%s %s", subject, form);
        table_text(&table, "Group %d %s", profile->group + 1, kind->title);
        table_text(&table, "%s", profile->sheets->group->name);
        table_number(&table, profile->count);
    } else if (kind->is_raw) {
        fprintf(writer->out, "%s, %s, Group %d: ", subject, form, profile->group + 1);
        escape_line(writer->out, "", profile->sheets->group->name);
    }
    add_heading(&table, profile, kind);
    for (size_t i = 0; i < profile->count; i++)
        if (csv || kind->is_raw || !is_bare_sample(&profile->sheets[i]))
            add_row(&table, profile, &profile->sheets[i], kind);
    int status = csv ? table_write_csv(&table, table.columns, writer->out, writer->err)
                     : table_write_text(&table, writer->out, writer->err);
    if (!csv)
        putc('\n', writer->out);
    return status;
}

static int write_form(const struct writer *writer, int32_t group, bool exclusive)
{
    struct profile_view profile = {writer, group, exclusive};
    int status = collect(&profile);
    if (status == 0 && profile.count)
        status = write_table(&profile, &RAW_SERIES);
    if (status == 0 && profile.count && sheet_metric_count(profile.sheets))
        status = write_table(&profile, &METRIC_SERIES);
    for (size_t i = 0; i < profile.count; i++)
        sheet_clear(&profile.sheets[i]);
    free(profile.sheets);
    return status;
}

int write_profile_tables(const struct writer *writer, int32_t group)
{
    return write_form(writer, group, false) < 0 ? -1 : write_form(writer, group, true);
}
