#include "result/runfile/rows.h"

#include "base/array.h"
#include "result/packed.h"

#include <stdio.h>
#include <string.h>

/* No string can hold this, since a quote in one follows a backslash. */
#define KEY "\"rows\""

static const char *skip_blanks(const char *at)
{
    while (*at && (unsigned char)*at <= ' ')
        at++;
    return at;
}

/* The list that follows the key, or NULL if there is none or it is empty. */
static const char *list_after(const char *key)
{
    const char *colon = skip_blanks(key + strlen(KEY));
    const char *list = *colon == ':' ? skip_blanks(colon + 1) : "";
    return *list == '[' && *skip_blanks(list + 1) != ']' ? list : NULL;
}

/* Past its closing bracket; NULL without one. */
static const char *end_of_list(const char *at)
{
    for (size_t depth = 0; *(at += strcspn(at, "[]\"")); at++) {
        if (*at == '[')
            depth++;
        else if (*at == ']' && --depth == 0)
            return at + 1;
        else if (*at == '"')
            for (at++; *at != '"'; at++)
                if (!*at || (*at == '\\' && !*++at))
                    return NULL;
    }
    return NULL;
}

cJSON *rows_parse_record(struct cut_rows *cut, const char *line, size_t length)
{
    SCOPED(packed_clear) struct packed rest = {0};
    const char *kept = line;
    cut->count = 0;
    cut->line_end = line + length;
    for (const char *at = line; (at = strstr(at, KEY));) {
        const char *list = list_after(at), *end = list ? end_of_list(list) : NULL;
        char position[24];
        at = end ? end : at + 1;
        if (!list)
            continue;
        if (!end)
            return NULL;
        pack_bytes(&rest, kept, (size_t)(list - kept));
        pack_bytes(&rest, position,
                   (size_t)snprintf(position, sizeof position, "%zu ", cut->count));
        rest.failed |= ARRAY_PUSH(cut->lists, cut->count, list) < 0;
        kept = end;
    }
    if (kept == line)
        return cJSON_ParseWithOpts(line, NULL, true);
    pack_bytes(&rest, kept, strlen(kept) + 1);
    return rest.failed ? NULL : cJSON_ParseWithOpts((const char *)rest.bytes, NULL, true);
}

/* Walks through nested lists. */
struct scan {
    struct runfile_reader *reader;
    const char *at, *end;
    bool is_first; /* no element of the innermost list has been passed */
    cJSON number, *parsed;
};

/* Moves to the next element, if the list has one. */
static bool has_element(struct scan *scan)
{
    scan->at = skip_blanks(scan->at);
    if (scan->reader->failed || *scan->at == ']' || (!scan->is_first && *scan->at != ','))
        return false;
    scan->at = skip_blanks(scan->at + !scan->is_first);
    scan->is_first = false;
    return true;
}

static void pass_bracket(struct scan *scan, char bracket, const char *what)
{
    if (*scan->at == bracket)
        scan->at++;
    else
        reader_reject(scan->reader, what);
    scan->is_first = bracket == '[';
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Such digits and their power of ten are exact, so their quotient is rounded as by strtod(). */
static bool take_plain_number(struct scan *scan)
{
    static const int64_t MOST_DIGITS = 1LL << 53, LARGEST_DIVISOR = 1000000000000000000;
    const char *at = scan->at;
    int64_t digits = 0, divisor = 1;
    for (; is_digit(*at) && digits < MOST_DIGITS; at++)
        digits = 10 * digits + (*at - '0');
    if (at == scan->at)
        return false;
    if (*at == '.')
        for (at++; is_digit(*at) && digits < MOST_DIGITS && divisor < LARGEST_DIVISOR; at++) {
            digits = 10 * digits + (*at - '0');
            divisor *= 10;
        }
    if (digits >= MOST_DIGITS || (*at != ',' && *at != ']'))
        return false;
    scan->number.valuedouble = (double)digits / (double)divisor;
    scan->at = at;
    return true;
}

/* The element at hand, until the next is taken. */
static const cJSON *take_element(struct scan *scan, const char *what)
{
    if (take_plain_number(scan))
        return &scan->number;
    cJSON_Delete(scan->parsed);
    scan->parsed =
        cJSON_ParseWithLengthOpts(scan->at, (size_t)(scan->end - scan->at), &scan->at, false);
    if (!scan->parsed)
        reader_reject(scan->reader, what);
    return scan->parsed;
}

/* NULL at the end of the list. */
static const cJSON *next_field(struct scan *scan)
{
    return has_element(scan) ? take_element(scan, "a row") : NULL;
}

static void scan_values(struct scan *scan, struct value *values, size_t count)
{
    if (!has_element(scan))
        reader_reject(scan->reader, "a value");
    pass_bracket(scan, '[', "a list of values");
    for (size_t i = 0; i < count && !scan->reader->failed; i++)
        values[i] = field_value(scan->reader, next_field(scan));
    scan->at = skip_blanks(scan->at);
    pass_bracket(scan, ']', "the number of values");
}

static void scan_row(struct scan *scan, struct result_place *place)
{
    struct runfile_reader *reader = scan->reader;
    pass_bracket(scan, '[', "a row");
    int32_t path = field_reference(reader, next_field(scan), &reader->paths, "a row's path");
    int32_t group = field_reference(reader, next_field(scan), &reader->groups, "a row's group");
    struct result_row *row =
        reader->failed ? NULL : result_add_row(reader->result, place, path, group, reader->err);
    if (!reader_require(reader, row))
        return;
    size_t count = result_value_count(reader->result, group);
    row->flags = field_integer(reader, next_field(scan), 0, "a row's flags");
    row->calls = field_count(reader, next_field(scan), "a row's calls");
    row->untimed_calls = field_count(reader, next_field(scan), "a row's untimed calls");
    scan_values(scan, row->values, count);
    if (row->exclusive) {
        row->child_calls = field_count(reader, next_field(scan), "a row's child calls");
        scan_values(scan, row->exclusive, count);
    }
    /* A later release may add fields. */
    while (next_field(scan))
        continue;
    pass_bracket(scan, ']', "a row");
}

void rows_read(struct runfile_reader *reader, const struct cut_rows *cut, const cJSON *rows,
               struct result_place *place)
{
    if (!cJSON_IsNumber(rows) || rows->valueint < 0 || (size_t)rows->valueint >= cut->count) {
        if (field_elements(reader, rows, "rows"))
            reader_reject(reader, "rows");
        return;
    }
    struct scan scan = {reader, cut->lists[rows->valueint], cut->line_end,
                        .number.type = cJSON_Number};
    pass_bracket(&scan, '[', "rows");
    while (has_element(&scan))
        scan_row(&scan, place);
    pass_bracket(&scan, ']', "rows");
    cJSON_Delete(scan.parsed);
}

void cut_rows_clear(struct cut_rows *cut)
{
    free(cut->lists);
    *cut = (struct cut_rows){0};
}
