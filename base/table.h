/* A table of text and numbers, written in LIKWID's framed layout or as CSV. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

/*
 * Starts zeroed. Fill it row by row: table_row(), then the cells. The first row is the heading.
 * Filling reports no errors: a shortage of memory shows when the table is written.
 */
struct table {
    struct table_cell *cells;
    size_t cell_count;
    size_t rows;
    size_t columns; /* of the longest row */
    size_t next_column;
    bool failed;
};

void table_row(struct table *table);

/* Starts a row with these texts, centred. */
#define table_heading(table, ...) table_row_of(table, (const char *const[]){__VA_ARGS__, NULL})
void table_row_of(struct table *table, const char *const *texts);

/* Text, which may be a user's. It is centred. */
void table_text(struct table *table, const char *format, ...) PRINTF_LIKE(2);

/* Likewise, but aligned left. */
void table_label(struct table *table, const char *format, ...) PRINTF_LIKE(2);

/* A number that is formatted already. It is aligned right. */
void table_figure(struct table *table, const char *format, ...) PRINTF_LIKE(2);

/*
 * A number as LIKWID prints it: every digit of a whole one; otherwise four decimals, or an
 * exponent if that would be long or show nothing. NaN, for a value not measured, is "-".
 */
void table_number(struct table *table, long double number);

/* The text of table_number(). */
enum { TABLE_NUMBER_SIZE = 40 };
void table_format_number(char text[static TABLE_NUMBER_SIZE], long double number);

int table_write_text(const struct table *table, FILE *out, struct error *err);

/*
 * For a table that is too long to hold, and is filled twice, part by part. The first widens
 * `widths` for a part, and the second then writes one. No part has more columns than the first.
 */
void table_measure(const struct table *part, size_t *widths);
void table_write_part(const struct table *part, const size_t *widths, size_t columns, bool is_first,
                      bool is_last, FILE *out);

/* Records shorter than `width` fields are padded with commas. */
int table_write_csv(const struct table *table, size_t width, FILE *out, struct error *err);

/* Frees the cells and leaves the table empty. */
void table_clear(struct table *table);

#endif
