#include "report/view/estimates.h"

#include "base/array.h"
#include "base/escape.h"
#include "base/table.h"
#include "formula/formula.h"

enum { ROWS_IN_A_TABLE = 20, ROWS_IN_JSON = 200 };

#define TIME_NAME "Sampled time [s]"

struct shown_row {
    const struct estimated_row *row;
    struct estimate *figures;
};

/* The rows of one group that have a figure, by their scope and then by their time. */
struct estimates_sheet {
    const struct estimated_group *estimated;
    const struct result *definitions;
    const struct result_group *group;
    size_t width; /* of the time and the events, which the metrics follow */
    struct shown_row *rows;
    size_t count;
};

static void sheet_free(struct estimates_sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++)
        free(sheet->rows[i].figures);
    free(sheet->rows);
}

static int hotter_first(const void *left, const void *right)
{
    const struct estimated_row *a = ((const struct shown_row *)left)->row;
    const struct estimated_row *b = ((const struct shown_row *)right)->row;
    if (a->scope != b->scope)
        return a->scope < b->scope ? -1 : 1;
    if (a->sums->value != b->sums->value)
        return a->sums->value > b->sums->value ? -1 : 1;
    return (a > b) - (a < b);
}

static int sheet_fill(struct estimates_sheet *sheet, const struct group_estimates *estimates,
                      const struct estimated_group *estimated, struct error *err)
{
    const struct result_group *group = &estimates->definitions->groups[estimated->number];
    *sheet = (struct estimates_sheet){estimated, estimates->definitions, group,
                                      ROW_EVENTS + group->event_count};
    for (size_t i = 0; i < estimated->row_count; i++) {
        struct shown_row *shown = ARRAY_APPEND(sheet->rows, sheet->count);
        if (!shown || !(shown->figures =
                            array_new(sheet->width + group->metric_count, sizeof *shown->figures)))
            return error_no_memory(err);
        shown->row = &estimated->rows[i];
        if (group_estimates_of(shown->figures, estimates, estimated, shown->row, err) < 0)
            return -1;
        bool has_figure = shown->row->scope == SAMPLED_PROGRAM;
        for (size_t column = 0; column < sheet->width; column++)
            has_figure |= !isnan(shown->figures[column].value);
        if (!has_figure)
            free(sheet->rows[--sheet->count].figures);
    }
    ARRAY_SORT(sheet->rows, sheet->count, hotter_first);
    return 0;
}

/* The time is CPU time, so a metric of it alone repeats it, and utilisation is always full. */
static const char *name_of(const struct estimates_sheet *sheet, size_t column)
{
    if (column < sheet->width)
        return column == ROW_TIME ? TIME_NAME : sheet->group->events[column - ROW_EVENTS].name;
    size_t number = column - sheet->width;
    const struct formula *formula =
        result_formula(sheet->definitions, sheet->estimated->number, number);
    for (size_t event = 0; event < sheet->group->event_count; event++)
        if (formula_uses_counter(formula, event) &&
            sheet->group->metrics[number].meaning.role != ROLE_UTILISATION)
            return sheet->group->metrics[number].name;
    return NULL;
}

/* Whether the row is among the first of its scope. */
static bool is_within(const struct estimates_sheet *sheet, size_t row, size_t limit)
{
    return row < limit || sheet->rows[row - limit].row->scope != sheet->rows[row].row->scope;
}

/* ---- Tables ---- */

static void add_label(struct table *table, const struct estimated_row *row)
{
    if (row->scope == SAMPLED_PROGRAM)
        table_label(table, "(all code)");
    else if (row->scope == SAMPLED_FUNCTION)
        table_label(table, "%s", row->routine);
    else if (!*row->file)
        table_label(table, "Loop in %s", row->routine);
    else
        table_label(table, "Loop in %s at %s:%d", row->routine, basename(row->file), row->line);
}

static void add_figure(struct table *table, struct estimate figure, bool csv)
{
    if (csv) {
        table_number(table, figure.value);
        table_number(table, figure.error);
    } else if (isnan(figure.value)) {
        table_figure(table, "-");
    } else {
        table_figure(table, "%.4g +-%2.0f%%", figure.value,
                     ceil(100 * figure.error / fabs(figure.value)));
    }
}

static int write_table(const struct estimates_sheet *sheet, size_t first, size_t end, bool csv,
                       FILE *out, struct error *err)
{
    SCOPED(table_clear) struct table table = {0};
    if (csv) {
        table_heading(&table, "TABLE", "Estimates from samples", first ? "Metric" : "Raw",
                      sheet->group->name);
        table_number(&table, sheet->count);
    }
    table_heading(&table, "Function or loop");
    for (size_t column = first; column < end; column++) {
        if (name_of(sheet, column))
            table_text(&table, "%s", name_of(sheet, column));
        if (name_of(sheet, column) && csv)
            table_text(&table, "Error");
    }
    for (size_t i = 0; i < sheet->count; i++) {
        if (!csv && !is_within(sheet, i, ROWS_IN_A_TABLE))
            continue;
        table_row(&table);
        add_label(&table, sheet->rows[i].row);
        for (size_t column = first; column < end; column++)
            if (name_of(sheet, column))
                add_figure(&table, sheet->rows[i].figures[column], csv);
    }
    return csv ? table_write_csv(&table, table.columns, out, err)
               : table_write_text(&table, out, err);
}

static void write_absences(const struct estimates_sheet *sheet, FILE *out)
{
    fputs("+- is the sampling error (95%); - is too few samples. Rates are for one thread.\n", out);
    for (size_t column = 0; column < sheet->width; column++) {
        if (!sheet->estimated->columns[column].reason)
            continue;
        escape_terminal(out, name_of(sheet, column));
        escape_line(out, " is absent: ", sheet->estimated->columns[column].reason);
    }
    putc('\n', out);
}

int estimates_write_tables(const struct group_estimates *estimates, bool csv, FILE *out,
                           struct error *err)
{
    for (size_t i = 0; i < estimates->count; i++) {
        SCOPED(sheet_free) struct estimates_sheet sheet = {0};
        if (sheet_fill(&sheet, estimates, &estimates->groups[i], err) < 0)
            return -1;
        size_t end = sheet.width + sheet.group->metric_count;
        if (!csv)
            escape_line(out, "Estimates from samples, Group: ", sheet.group->name);
        if (write_table(&sheet, 0, sheet.width, csv, out, err) < 0 ||
            (end > sheet.width && write_table(&sheet, sheet.width, end, csv, out, err) < 0))
            return -1;
        if (!csv)
            write_absences(&sheet, out);
    }
    return 0;
}

/* ---- JSON ---- */

static void put_figure(struct json *json, const char *key, struct estimate figure)
{
    if (isnan(figure.value)) {
        json_raw(json, key, "null");
        return;
    }
    json_open(json, key, '{');
    json_number(json, "estimate", figure.value);
    json_number(json, "error", figure.error);
    json_close(json, '}');
}

static void put_figures(struct json *json, const char *key, const struct estimates_sheet *sheet,
                        const struct shown_row *shown, size_t first, size_t count)
{
    json_open(json, key, '{');
    for (size_t column = first; column < first + count; column++)
        if (name_of(sheet, column))
            put_figure(json, name_of(sheet, column), shown->figures[column]);
    json_close(json, '}');
}

static void put_row(struct json *json, const char *key, const struct estimates_sheet *sheet,
                    const struct shown_row *shown)
{
    const struct estimated_row *row = shown->row;
    json_open(json, key, '{');
    if (row->scope != SAMPLED_PROGRAM) {
        json_text(json, "routine", row->routine);
        json_text(json, "file", row->file);
        json_integer(json, "line", row->line);
    }
    if (row->scope == SAMPLED_LOOP)
        json_integer(json, "last_line", row->last_line);
    put_figure(json, "seconds", shown->figures[ROW_TIME]);
    put_figures(json, "events", sheet, shown, ROW_EVENTS, sheet->group->event_count);
    put_figures(json, "metrics", sheet, shown, sheet->width, sheet->group->metric_count);
    json_close(json, '}');
}

static void put_sheet(struct json *json, const struct estimates_sheet *sheet)
{
    json_open(json, NULL, '{');
    json_text(json, "group", sheet->group->name);
    json_open(json, "absent", '{');
    for (size_t column = 0; column < sheet->width; column++)
        if (sheet->estimated->columns[column].reason)
            json_text(json, name_of(sheet, column), sheet->estimated->columns[column].reason);
    json_close(json, '}');
    if (sheet->count && sheet->rows->row->scope == SAMPLED_PROGRAM)
        put_row(json, "total", sheet, sheet->rows);
    for (enum sampled_scope scope = SAMPLED_FUNCTION; scope <= SAMPLED_LOOP; scope++) {
        json_open(json, scope == SAMPLED_LOOP ? "loops" : "functions", '[');
        for (size_t i = 0; i < sheet->count; i++)
            if (sheet->rows[i].row->scope == scope && is_within(sheet, i, ROWS_IN_JSON))
                put_row(json, NULL, sheet, &sheet->rows[i]);
        json_close(json, ']');
    }
    json_close(json, '}');
}

void estimates_write_json(const struct group_estimates *estimates, struct json *json)
{
    json_open(json, "sampled_groups", '[');
    for (size_t i = 0; i < estimates->count; i++) {
        SCOPED(sheet_free) struct estimates_sheet sheet = {0};
        struct error ignored;
        if (sheet_fill(&sheet, estimates, &estimates->groups[i], &ignored) == 0)
            put_sheet(json, &sheet);
        else
            json_raw(json, NULL, "null");
    }
    json_close(json, ']');
}

/* ---- XML ---- */

static void put_attribute(FILE *out, const char *name, const char *text)
{
    fprintf(out, " %s=\"", name);
    escape_xml(out, text);
    putc('"', out);
}

static void put_number(FILE *out, const char *name, double number)
{
    char text[TABLE_NUMBER_SIZE];
    table_format_number(text, number);
    if (!isnan(number))
        put_attribute(out, name, text);
}

static void put_element(FILE *out, const struct estimates_sheet *sheet,
                        const struct shown_row *shown)
{
    const struct estimated_row *row = shown->row;
    const char *element = row->scope == SAMPLED_PROGRAM ? "total"
                          : row->scope == SAMPLED_LOOP  ? "loop"
                                                        : "function";
    fprintf(out, "    <%s", element);
    if (row->scope != SAMPLED_PROGRAM) {
        put_attribute(out, "routine", row->routine);
        put_attribute(out, "file", row->file);
        fprintf(out, " line=\"%d\"", row->line);
    }
    if (row->scope == SAMPLED_LOOP)
        fprintf(out, " lastline=\"%d\"", row->last_line);
    fputs(">\n", out);
    for (size_t column = 0; column < sheet->width + sheet->group->metric_count; column++) {
        if (!name_of(sheet, column))
            continue;
        fprintf(out, "      <%s",
                column == ROW_TIME      ? "time"
                : column < sheet->width ? "event"
                                        : "metric");
        put_attribute(out, "name", name_of(sheet, column));
        put_number(out, "estimate", shown->figures[column].value);
        if (!isnan(shown->figures[column].value))
            put_number(out, "error", shown->figures[column].error);
        if (column < sheet->width && sheet->estimated->columns[column].reason)
            put_attribute(out, "absent", sheet->estimated->columns[column].reason);
        fputs("/>\n", out);
    }
    fprintf(out, "    </%s>\n", element);
}

int estimates_write_xml(const struct group_estimates *estimates, FILE *out, struct error *err)
{
    for (size_t i = 0; i < estimates->count; i++) {
        SCOPED(sheet_free) struct estimates_sheet sheet = {0};
        if (sheet_fill(&sheet, estimates, &estimates->groups[i], err) < 0)
            return -1;
        fputs("  <sampledgroup", out);
        put_attribute(out, "name", sheet.group->name);
        fputs(">\n", out);
        for (size_t row = 0; row < sheet.count; row++)
            put_element(out, &sheet, &sheet.rows[row]);
        fputs("  </sampledgroup>\n", out);
    }
    return 0;
}
