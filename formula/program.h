/* A compiled formula: steps in postfix order. Private to this folder. */
#ifndef FORMULA_PROGRAM_H
#define FORMULA_PROGRAM_H

#include <stddef.h>

/* How many values can wait at once, which limits the arguments of a function. */
enum { FORMULA_STACK_SIZE = 1024 };

struct formula_function {
    const char *name;
    long double (*of_one)(long double);
    long double (*of_many)(long double *values, size_t count); /* may reorder them */
};

/* NULL if there is no such function. */
const struct formula_function *formula_find_function(const char *name, size_t length);

enum step_kind {
    STEP_NUMBER,
    STEP_COUNTER,
    STEP_VARIABLE,
    STEP_NEGATE,
    STEP_OPERATOR,
    STEP_COMPARISON,
    STEP_CHOICE,
    STEP_CALL
};

/* A comparison's operand is the set of orders for which it is true. */
enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4 };

struct step {
    enum step_kind kind;
    size_t operand; /* which counter, variable or operator, or how many arguments */
    const struct formula_function *function;
    long double number;
};

struct formula {
    struct step *steps;
    size_t count;
};

#endif
