/*
 * Writes JSON piece by piece, and puts in the commas. It is safe inside an HTML script element.
 * Fractions follow the thread's locale: inside a user's process, see number_locale().
 */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/strlist.h"

#include <stdint.h>
#include <stdio.h>

/* Starts with the first three fields set, and the rest zeroed. One thread may use `out`. */
struct json {
    FILE *out;
    int indented_levels; /* in so many outer levels each value has its own line; 0: no blanks */
    int digits;          /* the significant digits of a fraction; 0 stands for 15 */
    int depth;
    bool needs_comma;
};

/* In each of these, `key` is NULL for an element of an array and for the outermost value. */

/* Starts a value, and returns the stream that the caller writes it to. */
FILE *json_value(struct json *json, const char *key);

/* `bracket` is '{' or '['. */
void json_open(struct json *json, const char *key, char bracket);

/* `bracket` is '}' or ']'. */
void json_close(struct json *json, char bracket);

/* Closes the outermost object and ends its line. Another may follow, as in JSON Lines. */
void json_finish(struct json *json);

/* NULL is written as "". */
void json_text(struct json *json, const char *key, const char *text);
void json_texts(struct json *json, const char *key, const struct strlist *texts);

void json_integer(struct json *json, const char *key, int64_t number);

/* Every digit of a whole number below 1e24, else `digits`; null if a double cannot hold it. */
void json_number(struct json *json, const char *key, long double number);

/* Text that is JSON already, such as "true". */
void json_raw(struct json *json, const char *key, const char *text);

#endif
