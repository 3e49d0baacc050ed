#include "base/array.h"
#include "base/number.h"
#include "formula/program.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static long double minimum(long double *values, size_t count)
{
    number_sort(values, count);
    return values[0];
}

static long double maximum(long double *values, size_t count)
{
    number_sort(values, count);
    return values[count - 1];
}

static long double median(long double *values, size_t count)
{
    number_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static long double sum(long double *values, size_t count)
{
    long double total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

static long double mean(long double *values, size_t count)
{
    return sum(values, count) / count;
}

static long double variance(long double *values, size_t count)
{
    long double centre = mean(values, count), squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - centre) * (values[i] - centre);
    return squares / count;
}

static const struct formula_function functions[] = {
    {"abs", fabsl},          {"floor", floorl},
    {"ceil", ceill},         {"sqrt", sqrtl},
    {"cbrt", cbrtl},         {"exp", expl},
    {"log", logl},           {"sin", sinl},
    {"cos", cosl},           {"tan", tanl},
    {"asin", asinl},         {"acos", acosl},
    {"atan", atanl},         {"arcsin", asinl},
    {"arccos", acosl},       {"arctan", atanl},
    {"min", NULL, minimum},  {"max", NULL, maximum},
    {"sum", NULL, sum},      {"avg", NULL, mean},
    {"mean", NULL, mean},    {"median", NULL, median},
    {"var", NULL, variance},
};

const struct formula_function *formula_find_function(const char *name, size_t length)
{
    for (size_t i = 0; i < ARRAY_LENGTH(functions); i++)
        if (strncasecmp(functions[i].name, name, length) == 0 && !functions[i].name[length])
            return &functions[i];
    return NULL;
}
