/*
 * Metric formulas: + - * / % ^, comparisons, if(), numbers, names and functions (docs/groups.md).
 * NaN stands for a value that was not measured, and spreads to whatever needs it.
 */
#ifndef FORMULA_FORMULA_H
#define FORMULA_FORMULA_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

enum { FORMULA_MAX_LENGTH = 65536, FORMULA_MAX_DEPTH = 100 };

/* The names that every formula may use besides its counters. */
enum formula_variable {
    FORMULA_TIME,
    FORMULA_INVERSE_CLOCK,
    FORMULA_NUM_SOCKETS,
    FORMULA_NUM_NUMADOMAINS,
    FORMULA_VARIABLE_COUNT
};

struct formula;

/*
 * Compiles `text`. A counter's name may hold any characters ("PMC0:EDGEDETECT"); the longest match
 * wins, and an exact match before one in another letter case. An error gives the column.
 */
struct formula *formula_parse(const char *text, const char *const *counters, size_t counter_count,
                              struct error *err);

void formula_free(struct formula *formula);

/*
 * The value, or NaN if an input that it names is NaN. It is also NaN if it divides by zero or is
 * not finite, unless that happens in a branch of if() that is not taken.
 */
long double formula_evaluate(const struct formula *formula, const long double *counts,
                             const long double variables[FORMULA_VARIABLE_COUNT]);

bool formula_uses_counter(const struct formula *formula, size_t counter);

/* Whether a divisor depends on a counter. */
bool formula_divides_by_counter(const struct formula *formula);

#endif
