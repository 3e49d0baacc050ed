/*
 * Writes users' text so that it stays text in each kind of output. A byte that is not valid UTF-8,
 * or that the format cannot hold, appears as \xNN, so different texts stay different.
 */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include <stddef.h>
#include <stdio.h>

/* For a terminal: on one line, and without control characters. */
void escape_terminal(FILE *out, const char *text);

/* A line for a terminal: our own `label`, and then the text as above. */
void escape_line(FILE *out, const char *label, const char *text);

/* How many characters escape_terminal() writes. */
size_t escape_terminal_width(const char *text);

/*
 * One CSV field, quoted only if it holds a comma, a quote or a line break. Text that a spreadsheet
 * would run as a formula gets an apostrophe in front.
 */
void escape_csv(FILE *out, const char *text);

/* A JSON string with its quotes, which is also safe inside an HTML script element. */
void escape_json(FILE *out, const char *text);

/* Content or an attribute value in XML, SVG or HTML. */
void escape_xml(FILE *out, const char *text);

/* One word as a user would type it in a shell. Only for showing a command. */
void escape_shell(FILE *out, const char *text);

#endif
