#include "formula/formula.h"
#include "formula/program.h"

#include <float.h>
#include <math.h>

static long double operate(size_t symbol, long double left, long double right)
{
    switch (symbol) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return right == 0 ? NAN : left / right;
    case '%':
        return fmodl(left, right);
    default:
        return powl(left, right);
    }
}

static unsigned order_of(long double left, long double right)
{
    return left < right ? ORDER_LESS : left > right ? ORDER_GREATER : ORDER_EQUAL;
}

static size_t arguments_of(const struct step *step)
{
    switch (step->kind) {
    case STEP_CALL:
        return step->operand;
    case STEP_CHOICE:
        return 3;
    case STEP_OPERATOR:
    case STEP_COMPARISON:
        return 2;
    default:
        return step->kind == STEP_NEGATE;
    }
}

static long double run(const struct step *step, long double *arguments, const long double *counts,
                       const long double *variables)
{
    /* NOLINTBEGIN(clang-analyzer-core.*): the parser puts a step's arguments before it */
    /* max(), ^0 or a comparison would hide a gap. Only the branch not taken may have one. */
    for (size_t i = step->kind == STEP_CHOICE ? 1 : arguments_of(step); i-- > 0;)
        if (isnan(arguments[i]))
            return NAN;
    switch (step->kind) {
    case STEP_NUMBER:
        return step->number;
    case STEP_COUNTER:
        return counts[step->operand];
    case STEP_VARIABLE:
        return variables[step->operand];
    case STEP_NEGATE:
        return -arguments[0];
    case STEP_OPERATOR:
        return operate(step->operand, arguments[0], arguments[1]);
    case STEP_COMPARISON:
        return (step->operand & order_of(arguments[0], arguments[1])) != 0;
    case STEP_CHOICE:
        return arguments[0] != 0 ? arguments[1] : arguments[2];
    default:
        return step->function->of_one ? step->function->of_one(arguments[0])
                                      : step->function->of_many(arguments, step->operand);
    }
    /* NOLINTEND(clang-analyzer-core.*) */
}

long double formula_evaluate(const struct formula *formula, const long double *counts,
                             const long double variables[FORMULA_VARIABLE_COUNT])
{
    long double stack[FORMULA_STACK_SIZE], value = NAN;
    size_t height = 0;
    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++) {
        height -= arguments_of(step);
        value = run(step, &stack[height], counts, variables);
        if (!(fabsl(value) <= DBL_MAX)) {
            /* An input that was not measured leaves no number, whichever branch names it. */
            if (step->kind == STEP_COUNTER || step->kind == STEP_VARIABLE)
                return NAN;
            value = NAN;
        }
        stack[height++] = value;
    }
    /* Large whole counts keep their digits; elsewhere the extra bits hold only rounding noise. */
    return fabsl(value) >= 0x1p53L ? value : (double)value;
}

bool formula_uses_counter(const struct formula *formula, size_t counter)
{
    for (size_t i = 0; i < formula->count; i++)
        if (formula->steps[i].kind == STEP_COUNTER && formula->steps[i].operand == counter)
            return true;
    return false;
}

bool formula_divides_by_counter(const struct formula *formula)
{
    bool counted[FORMULA_STACK_SIZE] = {0}; /* for each waiting value */
    size_t height = 0;
    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++) {
        if (step->kind == STEP_OPERATOR && step->operand == '/' && counted[height - 1])
            return true;
        bool any = step->kind == STEP_COUNTER;
        for (size_t left = arguments_of(step); left > 0; left--)
            any |= counted[--height];
        counted[height++] = any;
    }
    return false;
}
