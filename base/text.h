/* What the C library's string functions lack. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/error.h"

#include <stdbool.h>
#include <string.h>

static inline bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Whether `word` is one of the parts of `list` between any of the `separators`. */
bool text_has_word(const char *list, const char *separators, const char *word);

/* Cuts off the blanks and tabs at the end, and returns what follows those at the start. */
char *text_trim(char *text);

/* The formatted text, to be freed; NULL if memory is short. */
char *text_format(const char *format, ...) PRINTF_LIKE(1);

#endif
