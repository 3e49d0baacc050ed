#include "base/json.h"

#include "base/escape.h"

#include <math.h>

static void start_line(const struct json *json)
{
    fprintf(json->out, "\n%*s", 4 * json->depth, "");
}

FILE *json_value(struct json *json, const char *key)
{
    FILE *out = json->out;
    if (json->needs_comma)
        putc_unlocked(',', out);
    if (json->depth && json->depth <= json->indented_levels)
        start_line(json);
    else if (json->needs_comma && json->indented_levels)
        putc_unlocked(' ', out);
    if (key) {
        escape_json(out, key);
        putc_unlocked(':', out);
        if (json->indented_levels)
            putc_unlocked(' ', out);
    }
    json->needs_comma = true;
    return out;
}

void json_open(struct json *json, const char *key, char bracket)
{
    putc_unlocked(bracket, json_value(json, key));
    json->depth++;
    json->needs_comma = false;
}

void json_close(struct json *json, char bracket)
{
    if (--json->depth < json->indented_levels && json->needs_comma)
        start_line(json);
    putc_unlocked(bracket, json->out);
    json->needs_comma = true;
}

void json_finish(struct json *json)
{
    json_close(json, '}');
    putc_unlocked('\n', json->out);
    json->needs_comma = false;
}

void json_text(struct json *json, const char *key, const char *text)
{
    escape_json(json_value(json, key), text ? text : "");
}

void json_texts(struct json *json, const char *key, const struct strlist *texts)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < texts->count; i++)
        json_text(json, NULL, texts->items[i]);
    json_close(json, ']');
}

/* Run files and traces are mostly integers, and fprintf() takes several times as long. */
void json_integer(struct json *json, const char *key, int64_t number)
{
    FILE *out = json_value(json, key);
    char digits[20];
    size_t count = 0;
    for (uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number; rest || !count;
         rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    if (number < 0)
        putc_unlocked('-', out);
    while (count)
        putc_unlocked(digits[--count], out);
}

void json_number(struct json *json, const char *key, long double number)
{
    if (!isfinite((double)number))
        json_raw(json, key, "null");
    else if (fabsl(number) < 0x1p63L && number == (int64_t)number)
        json_integer(json, key, (int64_t)number);
    else if (fabsl(number) >= 0x1p63L && fabsl(number) < 1e24L)
        fprintf(json_value(json, key), "%.0Lf", number);
    else
        fprintf(json_value(json, key), "%.*g", json->digits ? json->digits : 15, (double)number);
}

void json_raw(struct json *json, const char *key, const char *text)
{
    fputs_unlocked(text, json_value(json, key));
}
