/* Numbers in text, always with a decimal point, whatever locale the process has chosen. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/error.h"

#include <locale.h>
#include <stddef.h>

/* For uselocale() around printf() in code that runs inside a user's process. */
locale_t number_locale(void);

/* All of `text` as a decimal integer from `low` to `high`. */
int number_parse_integer(const char *text, long low, long high, long *value, struct error *err);

/* All of `text` as a finite real number. */
int number_parse_real(const char *text, double *value, struct error *err);

/* A positive time with its unit, `s`, `ms` or `us`, such as "0.5s". */
int number_parse_duration(const char *text, double *seconds, struct error *err);

/* In ascending order. */
void number_sort(long double *numbers, size_t count);

#endif
