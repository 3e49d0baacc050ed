#ifndef BASE_WILDCARD_H
#define BASE_WILDCARD_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Whether `pattern` covers the first `length` bytes of `text`. In it `any_run` stands for any run
 * of characters and `?` for one. Unlike in fnmatch(), the brackets of C++ names mean themselves.
 */
bool wildcard_covers(const char *pattern, char any_run, const char *text, size_t length);

/* The same, with the pattern taken in lower case. */
bool wildcard_covers_lowered(const char *pattern, char any_run, const char *text, size_t length);

/* Unlike tolower(), it is the same in each of the program's locales. */
static inline char wildcard_lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

#endif
