#include "base/number.h"

#include "base/array.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* About 30 years: nanoseconds of it fit 64 bits. */
static const double LONGEST_DURATION = 1e9;

locale_t number_locale(void)
{
    /* For "C" the C library returns a static object, so there is nothing to fail or to free. */
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

int number_parse_integer(const char *text, long low, long high, long *value, struct error *err)
{
    char *end;
    errno = 0;
    long parsed = strtol(text, &end, 10);
    if (end == text || *end || errno || parsed < low || parsed > high)
        return error_set(err, "'%.100s' is not a whole number from %ld to %ld", text, low, high);
    *value = parsed;
    return 0;
}

int number_parse_real(const char *text, double *value, struct error *err)
{
    char *end;
    double parsed = strtod_l(text, &end, number_locale());
    if (end == text || *end || !isfinite(parsed))
        return error_set(err, "'%.100s' is not a number", text);
    *value = parsed;
    return 0;
}

int number_parse_duration(const char *text, double *seconds, struct error *err)
{
    static const struct {
        const char *name;
        double per_second;
    } units[] = {{"s", 1}, {"ms", 1e3}, {"us", 1e6}};
    char *unit;
    double amount = strtod_l(text, &unit, number_locale());
    for (size_t i = 0; i < ARRAY_LENGTH(units); i++) {
        double parsed = amount / units[i].per_second;
        if (strcmp(unit, units[i].name) == 0 && parsed > 0 && parsed <= LONGEST_DURATION) {
            *seconds = parsed;
            return 0;
        }
    }
    return error_set(err, "'%.100s' is not a positive time with a unit, such as 2s, 10ms or 500us",
                     text);
}

static int compare_numbers(const void *left, const void *right)
{
    long double a = *(const long double *)left, b = *(const long double *)right;
    return (a > b) - (a < b);
}

void number_sort(long double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare_numbers);
}
