/* The codes of a result's notes. */
#include "base/array.h"
#include "result/result.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int result_add_note(struct result *result, struct result_note note, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return -1;
    long number = strlist_find(&result->notes, text);
    if (number < 0 && strlist_add(&result->notes, text) == 0)
        number = (long)result->notes.count - 1;
    free(text);
    while (number >= (long)result->note_code_count)
        if (!ARRAY_APPEND(result->note_codes, result->note_code_count))
            return -1;
    if (number >= 0 && note.code != NOTE_FREE_TEXT)
        result->note_codes[number] = note;
    return number < 0 ? -1 : 0;
}

int result_note_absence(struct result *result, const char *what, const char *reason)
{
    struct result_note note = {NOTE_ABSENCE, result_reason(result, reason)};
    return result_add_note(result, note, "%s: %s", what, reason);
}

struct result_note result_note_at(const struct result *result, size_t number)
{
    return number < result->note_code_count ? result->note_codes[number] : (struct result_note){0};
}

bool result_has_note(const struct result *result, struct result_note note)
{
    for (size_t i = 0; i < result->note_code_count; i++)
        if (result->note_codes[i].code == note.code && result->note_codes[i].reason == note.reason)
            return true;
    return false;
}
