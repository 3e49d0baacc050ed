/* LIKWID's XML layout, well-formed, with one <groupN> element for each region. */
#include "base/array.h"
#include "base/escape.h"
#include "base/table.h"
#include "report/view/banner.h"
#include "report/view/estimates.h"
#include "report/view/writers.h"

#include <stdlib.h>
#include <string.h>

static void put_text(FILE *out, int depth, const char *element, const char *text)
{
    fprintf(out, "%*s<%s>", 2 * depth, "", element);
    escape_xml(out, text);
    fprintf(out, "</%s>\n", element);
}

/* A CPU's number names its element. Other columns cannot be spelled as element names. */
static void put_number(FILE *out, const struct section_sheet *sheet, size_t index,
                       long double number)
{
    const struct column *column = sheet->columns[index].column;
    char text[TABLE_NUMBER_SIZE], label[COLUMN_LABEL_SIZE];
    table_format_number(text, number);
    if (column->cpu != RESULT_NONE && !sections_are_ranked(sheet->sections)) {
        snprintf(label, sizeof label, "hwthread%d", column->cpu);
        put_text(out, 4, label, text);
        return;
    }
    column_label(label, sheet->sections, column);
    fputs("        <column name=\"", out);
    escape_xml(out, label);
    fprintf(out, "\">%s</column>\n", text);
}

static void put_values(FILE *out, const struct section_sheet *sheet, const struct series *series)
{
    for (size_t i = 0; i < sheet->column_count; i++)
        put_number(out, sheet, i, value_number(series_at(series, i)));
}

static void put_figure(FILE *out, int depth, const char *element, long double number)
{
    char text[TABLE_NUMBER_SIZE];
    table_format_number(text, number);
    put_text(out, depth, element, text);
}

/* LIKWID's layout has no statistics, so a run without ranks gets them only on request. */
static void put_statistics(const struct writer *writer, const struct section_sheet *sheet,
                           const struct series *series, const struct value *total)
{
    static const char *const quartiles[] = {"percentile25", "percentile50", "percentile75"};
    FILE *out = writer->out;
    bool ranked = sections_are_ranked(sheet->sections);
    if (!(ranked ? shows_statistics(writer, sheet) : writer->options->statistics))
        return;
    struct statistics of = series_statistics(sheet, series);
    fputs("        <statistics>\n", out);
    put_figure(out, 5, "sum", of.sum);
    if (total)
        put_figure(out, 5, "total", value_number(*total));
    put_figure(out, 5, "min", of.minimum);
    put_figure(out, 5, "max", of.maximum);
    put_figure(out, 5, "avg", of.mean);
    for (size_t i = 0; ranked && !series->counter && i < ARRAY_LENGTH(quartiles); i++)
        put_figure(out, 5, quartiles[i], of.quartiles[i]);
    fputs("        </statistics>\n", out);
}

static void put_balance(FILE *out, const struct section_sheet *sheet)
{
    struct balance balance;
    if (!sections_are_ranked(sheet->sections) || !sheet_balance(sheet, &balance))
        return;
    fputs("    <balance>\n", out);
    put_figure(out, 3, "imbalance", balance.imbalance);
    put_figure(out, 3, "slowestrank", balance.slowest.rank);
    put_text(out, 3, "slowesthost", result_string(sheet->sections->result, balance.slowest.host));
    fputs("    </balance>\n", out);
}

static void put_region(FILE *out, const struct section_sheet *sheet, bool exclusive)
{
    struct series time = sheet_time(sheet);
    fprintf(out, "    <region%s%s>\n", exclusive ? " exclusive=\"true\"" : "",
            sheet->section->flags & ROW_OPEN ? " open=\"true\"" : "");
    put_text(out, 3, "name", sheet->section->name);
    fputs("      <runtime>\n", out);
    put_values(out, sheet, &time);
    fputs("      </runtime>\n      <calls>\n", out);
    for (size_t i = 0; i < sheet->column_count; i++)
        put_number(out, sheet, i,
                   sheet->columns[i].flags & ROW_NO_CALLS ? NAN : sheet->columns[i].calls);
    fputs("      </calls>\n    </region>\n", out);
}

/* "Clock [MHz]" has the name "Clock" and the unit "MHz". */
static int put_metric(const struct writer *writer, const struct section_sheet *sheet,
                      const struct series *series, const struct value *total)
{
    FILE *out = writer->out;
    char *name = strdup(series->name);
    if (!name)
        return error_no_memory(writer->err);
    char *unit = strrchr(name, '['), *end = strchr(name, '\0');
    bool has_unit = unit && unit > name && unit[-1] == ' ' && end[-1] == ']';
    if (has_unit)
        unit[-1] = end[-1] = '\0';
    fputs("      <metric>\n", out);
    put_text(out, 4, "name", name);
    put_text(out, 4, "unit", has_unit ? unit + 1 : "");
    put_values(out, sheet, series);
    put_statistics(writer, sheet, series, total);
    fputs("      </metric>\n", out);
    free(name);
    return 0;
}

static int put_section(const struct writer *writer, const struct section *section, bool exclusive)
{
    FILE *out = writer->out;
    SCOPED(sheet_clear) struct section_sheet sheet = {0}, all = {0};
    if (sheet_build(&sheet, writer->sections, section, SHEET_BY_COLUMN, exclusive, writer->err) <
            0 ||
        (shows_totals(writer, &sheet) &&
         sheet_build(&all, writer->sections, section, SHEET_TOTAL, exclusive, writer->err) < 0))
        return -1;
    fprintf(out, "  <group%d>\n", section->group + 1);
    put_text(out, 2, "name", sheet.group->name);
    if (section->region->kind != REGION_PROGRAM)
        put_region(out, &sheet, exclusive);
    fputs("    <rawvalues>\n", out);
    for (size_t row = 0; row < sheet_raw_count(&sheet); row++) {
        struct series series = sheet_raw(&sheet, row);
        fputs("      <event>\n", out);
        put_text(out, 4, "name", series.name);
        put_text(out, 4, "counter", series.counter);
        put_values(out, &sheet, &series);
        put_statistics(writer, &sheet, &series, NULL);
        fputs("      </event>\n", out);
    }
    fputs("    </rawvalues>\n    <metrics>\n", out);
    for (size_t row = 0; row < sheet_metric_count(&sheet); row++) {
        struct series series = sheet_metric(&sheet, row);
        bool has_total = all.column_count && sheet_is_ratio(&sheet, row);
        if (put_metric(writer, &sheet, &series, has_total ? &all.metrics[row] : NULL) < 0)
            return -1;
    }
    fputs("    </metrics>\n", out);
    put_balance(out, &sheet);
    fprintf(out, "  </group%d>\n", section->group + 1);
    return 0;
}

int write_xml(const struct writer *writer)
{
    const struct sections *sections = writer->sections;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<perfctr>\n", writer->out);
    if (sections->result->machine_count) {
        char clock[CLOCK_TEXT_SIZE];
        put_text(writer->out, 1, "name", sections->result->machines->cpu_name);
        put_text(writer->out, 1, "cpu", sections->result->machines->cpu_type);
        put_text(writer->out, 1, "clock", view_format_clock(clock, sections->result->machines));
    }
    for (const struct section *at = sections->items; at < sections->items + sections->count; at++)
        if (put_section(writer, at, false) < 0 ||
            (has_exclusive_form(at) && put_section(writer, at, true) < 0))
            return -1;
    if (estimates_write_xml(writer->estimates, writer->out, writer->err) < 0)
        return -1;
    fputs("</perfctr>\n", writer->out);
    return 0;
}
