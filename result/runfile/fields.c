#include "result/runfile/fields.h"

#include "base/number.h"

#include <float.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

void reader_clear(struct runfile_reader *reader)
{
    free(reader->strings.numbers);
    free(reader->machines.numbers);
    free(reader->groups.numbers);
    free(reader->regions.numbers);
    free(reader->paths.numbers);
}

void reader_reject(struct runfile_reader *reader, const char *what)
{
    if (!reader->failed)
        error_format(reader->err, 0, "damaged run file (%s is missing or wrong)", what);
    reader->failed = true;
}

bool reader_allocated(struct runfile_reader *reader, const void *memory)
{
    if (!memory)
        error_format(reader->err, 0, "out of memory");
    return reader_require(reader, memory);
}

const cJSON *next_element(const cJSON **cursor)
{
    const cJSON *item = *cursor;
    if (item)
        *cursor = item->next;
    return item;
}

const cJSON *field_elements(struct runfile_reader *reader, const cJSON *item, const char *what)
{
    if (item && !cJSON_IsArray(item))
        reader_reject(reader, what);
    return item && !reader->failed ? item->child : NULL;
}

const char *field_text(struct runfile_reader *reader, const cJSON *item, const char *what)
{
    if (cJSON_IsString(item))
        return item->valuestring;
    reader_reject(reader, what);
    return "";
}

int field_word(struct runfile_reader *reader, const cJSON *item, const char *const *words,
               const char *what)
{
    const char *text = field_text(reader, item, what);
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], text) == 0)
            return i;
    reader_reject(reader, what);
    return 0;
}

static bool is_finite_number(const cJSON *item)
{
    return item && item->type == cJSON_Number && isfinite(item->valuedouble);
}

long double field_number(struct runfile_reader *reader, const cJSON *item, const char *what)
{
    if (is_finite_number(item))
        return item->valuedouble;
    if (cJSON_IsNull(item))
        return NAN;
    char *end;
    const char *digits = field_text(reader, item, what);
    long double number = strtold_l(digits, &end, number_locale());
    if (end > digits && !*end && isfinite((double)number))
        return number;
    reader_reject(reader, what);
    return 0;
}

static long double whole_number(struct runfile_reader *reader, const cJSON *item,
                                long double lowest, long double highest, const char *what)
{
    long double number = field_number(reader, item, what);
    if (number >= lowest && number <= highest &&
        (number < 0 ? number == (int64_t)number : number == (uint64_t)number))
        return number;
    reader_reject(reader, what);
    return 0;
}

int field_integer(struct runfile_reader *reader, const cJSON *item, int lowest, const char *what)
{
    return (int)whole_number(reader, item, lowest, INT_MAX, what);
}

uint64_t field_count(struct runfile_reader *reader, const cJSON *item, const char *what)
{
    return (uint64_t)whole_number(reader, item, 0, UINT64_MAX, what);
}

int32_t field_reference(struct runfile_reader *reader, const cJSON *item,
                        const struct numbering *numbering, const char *what)
{
    size_t number = field_integer(reader, item, 0, what);
    if (number < numbering->count)
        return numbering->numbers[number];
    reader_reject(reader, what);
    return 0;
}

void field_strings(struct runfile_reader *reader, const cJSON *item, struct strlist *list,
                   const char *what)
{
    for (item = field_elements(reader, item, what); item; item = item->next)
        strlist_add(list, field_text(reader, item, what));
    if (list->failed)
        reader_allocated(reader, NULL);
}

struct value field_value(struct runfile_reader *reader, const cJSON *item)
{
    if (is_finite_number(item))
        return value_measured(item->valuedouble);
    const cJSON *part;
    bool detailed = cJSON_IsObject(item);
    if (detailed && (part = member(item, "absent"))) {
        struct value value =
            value_absent(field_reference(reader, part, &reader->strings, "a reason"));
        if ((part = member(item, "unit")))
            value.unit = field_integer(reader, part, INT_MIN, "a unit");
        return value;
    }
    if (detailed && (part = member(item, "elsewhere")))
        return value_elsewhere(field_integer(reader, part, INT_MIN, "a unit"));
    struct value value =
        value_measured(field_number(reader, detailed ? member(item, "value") : item, "a value"));
    if (detailed) {
        long double coverage = field_number(reader, member(item, "coverage"), "a coverage");
        value.coverage = coverage >= 0 && coverage <= 1 ? (float)coverage : 1;
        value.unit = field_integer(reader, member(item, "unit"), INT_MIN, "a unit");
        long double span = (part = member(item, "span")) ? field_number(reader, part, "a span") : 0;
        value.span = span > 0 && span <= FLT_MAX ? (float)span : 0;
    }
    return isnan(value.number) ? value_absent(0) : value;
}

void field_values(struct runfile_reader *reader, const cJSON *item, struct value *values,
                  size_t count)
{
    item = field_elements(reader, item, "a list of values");
    for (size_t i = 0; i < count && !reader->failed; i++)
        values[i] = field_value(reader, next_element(&item));
    if (item)
        reader_reject(reader, "the number of values");
}
