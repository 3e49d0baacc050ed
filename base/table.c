#include "base/table.h"

#include "base/array.h"
#include "base/escape.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum alignment { CENTRE, LEFT, RIGHT };

struct table_cell {
    char *text;
    uint32_t column;
    enum alignment alignment;
};

void table_row(struct table *table)
{
    table->rows++;
    table->next_column = 0;
}

/* Takes `text` over; NULL stands for a failed allocation. */
static void add_cell(struct table *table, char *text, enum alignment alignment)
{
    struct table_cell *cell = text ? ARRAY_APPEND(table->cells, table->cell_count) : NULL;
    if (!cell) {
        free(text);
        table->failed = true;
        return;
    }
    *cell = (struct table_cell){text, table->next_column++, alignment};
    if (table->next_column > table->columns)
        table->columns = table->next_column;
}

#define DEFINE_CELL_FUNCTION(name, alignment)                                                      \
    void name(struct table *table, const char *format, ...)                                        \
    {                                                                                              \
        char *text;                                                                                \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        add_cell(table, vasprintf(&text, format, arguments) < 0 ? NULL : text, alignment);         \
        va_end(arguments);                                                                         \
    }

DEFINE_CELL_FUNCTION(table_text, CENTRE)
DEFINE_CELL_FUNCTION(table_label, LEFT)
DEFINE_CELL_FUNCTION(table_figure, RIGHT)

void table_row_of(struct table *table, const char *const *texts)
{
    table_row(table);
    for (; *texts; texts++)
        add_cell(table, strdup(*texts), CENTRE);
}

void table_format_number(char text[static TABLE_NUMBER_SIZE], long double number)
{
    enum { LONGEST_FIXED = 11 };
    if (!isfinite(number))
        snprintf(text, TABLE_NUMBER_SIZE, "-");
    else if (fabsl(number) < 0x1p63L && number == (long long)number)
        snprintf(text, TABLE_NUMBER_SIZE, "%lld", (long long)number);
    else if (fabsl(number) >= 0x1p63L && fabsl(number) < 1e24L)
        snprintf(text, TABLE_NUMBER_SIZE, "%.0Lf", number);
    else if (fabsl(number) < 0.00005L ||
             snprintf(text, TABLE_NUMBER_SIZE, "%.4f", (double)number) > LONGEST_FIXED)
        snprintf(text, TABLE_NUMBER_SIZE, "%Le", number);
}

void table_number(struct table *table, long double number)
{
    char text[TABLE_NUMBER_SIZE];
    table_format_number(text, number);
    add_cell(table, strdup(text), RIGHT);
}

static bool ends_row(const struct table *table, size_t cell)
{
    return cell + 1 == table->cell_count || table->cells[cell + 1].column == 0;
}

static void repeat(FILE *out, char character, size_t count)
{
    while (count--)
        putc_unlocked(character, out);
}

static void write_frame(FILE *out, const size_t *widths, size_t columns)
{
    for (size_t i = 0; i < columns; i++) {
        putc('+', out);
        repeat(out, '-', widths[i] + 2);
    }
    fputs("+\n", out);
}

static void write_cell(FILE *out, const char *text, enum alignment alignment, size_t width)
{
    size_t spare = width - escape_terminal_width(text);
    size_t before = alignment == LEFT ? 0 : alignment == RIGHT ? spare : (spare + 1) / 2;
    putc('|', out);
    repeat(out, ' ', before + 1);
    escape_terminal(out, text);
    repeat(out, ' ', spare - before + 1);
}

void table_measure(const struct table *part, size_t *widths)
{
    for (size_t i = 0; i < part->cell_count; i++) {
        size_t width = escape_terminal_width(part->cells[i].text);
        if (width > widths[part->cells[i].column])
            widths[part->cells[i].column] = width;
    }
}

void table_write_part(const struct table *part, const size_t *widths, size_t columns, bool is_first,
                      bool is_last, FILE *out)
{
    if (is_first)
        write_frame(out, widths, columns);
    for (size_t i = 0, row = 0; i < part->cell_count; i++) {
        const struct table_cell *cell = &part->cells[i];
        write_cell(out, cell->text, cell->alignment, widths[cell->column]);
        if (!ends_row(part, i))
            continue;
        for (size_t column = cell->column + 1; column < columns; column++)
            write_cell(out, "", LEFT, widths[column]);
        fputs("|\n", out);
        if ((is_first && row++ == 0) || (is_last && i + 1 == part->cell_count))
            write_frame(out, widths, columns);
    }
}

int table_write_text(const struct table *table, FILE *out, struct error *err)
{
    size_t *widths = table->failed ? NULL : calloc(table->columns + 1, sizeof *widths);
    if (!widths)
        return error_no_memory(err);
    table_measure(table, widths);
    table_write_part(table, widths, table->columns, true, true, out);
    free(widths);
    return 0;
}

int table_write_csv(const struct table *table, size_t width, FILE *out, struct error *err)
{
    if (table->failed)
        return error_no_memory(err);
    for (size_t i = 0; i < table->cell_count; i++) {
        const struct table_cell *cell = &table->cells[i];
        if (cell->column)
            putc(',', out);
        if (cell->alignment == RIGHT)
            fputs(cell->text, out);
        else
            escape_csv(out, cell->text);
        if (ends_row(table, i)) {
            repeat(out, ',', width > cell->column ? width - cell->column - 1 : 0);
            putc('\n', out);
        }
    }
    return 0;
}

void table_clear(struct table *table)
{
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i].text);
    free(table->cells);
    *table = (struct table){0};
}
