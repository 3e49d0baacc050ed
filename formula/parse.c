/*
 * formula = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
 * sum     = product {("+" | "-") product}
 * product = power {("*" | "/" | "%") power}
 * power   = signed ["^" power]              As in LIKWID, -2^2 is 4.
 * signed  = {"-" | "+"} (number | name | name "(" formula {"," formula} ")" | "(" formula ")")
 */
#include "base/array.h"
#include "base/number.h"
#include "formula/formula.h"
#include "formula/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct parser {
    const char *at;
    const char *const *counters;
    size_t counter_count;
    struct formula *formula;
    size_t depth, waiting;
    struct error *err;
};

static const char WORD[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static const struct {
    const char *name;
    struct step step;
} builtins[] = {
    {"time", {STEP_VARIABLE, FORMULA_TIME}},
    {"inverseClock", {STEP_VARIABLE, FORMULA_INVERSE_CLOCK}},
    {"num_sockets", {STEP_VARIABLE, FORMULA_NUM_SOCKETS}},
    {"num_numadomains", {STEP_VARIABLE, FORMULA_NUM_NUMADOMAINS}},
    {"true", {STEP_NUMBER, .number = 1}},
    {"false", {STEP_NUMBER, .number = 0}},
};

/* The longer signs come first. */
static const struct comparison {
    const char *sign;
    unsigned true_for;
} comparisons[] = {
    {"<=", ORDER_LESS | ORDER_EQUAL},
    {">=", ORDER_GREATER | ORDER_EQUAL},
    {"==", ORDER_EQUAL},
    {"!=", ORDER_LESS | ORDER_GREATER},
    {"<", ORDER_LESS},
    {">", ORDER_GREATER},
};

static int parse_formula(struct parser *parser);

/* Adds a step that turns `taken` waiting values into one. */
static int emit(struct parser *parser, struct step step, size_t taken)
{
    parser->waiting = parser->waiting - taken + 1;
    if (parser->waiting > FORMULA_STACK_SIZE)
        return error_set(parser->err, "more than %d arguments", FORMULA_STACK_SIZE);
    return ARRAY_PUSH(parser->formula->steps, parser->formula->count, step) < 0
               ? error_no_memory(parser->err)
               : 0;
}

/* Takes the next character and returns it if it is one of `choices`; else returns 0. */
static int take(struct parser *parser, const char *choices)
{
    parser->at += strspn(parser->at, " \t");
    return *parser->at && strchr(choices, *parser->at) ? (unsigned char)*parser->at++ : 0;
}

/* How well `name` fits the start of `text`: 0 if not at all, and more the longer and closer. */
static size_t fit(const char *text, const char *name, size_t length)
{
    if (!length || strncasecmp(text, name, length) != 0 || (strspn(text + length - 1, WORD) > 1))
        return 0;
    return 2 * length + (strncmp(text, name, length) == 0);
}

/* The counter that the text starts with, or -1. Its options may be left out if that is clear. */
static long match_counter(const struct parser *parser, size_t *length)
{
    long found = -1;
    size_t best = 0, bare_matches = 0, bare = 0;
    for (size_t i = 0; i < parser->counter_count; i++) {
        const char *name = parser->counters[i];
        size_t quality = fit(parser->at, name, strlen(name));
        if (quality > best) {
            best = quality;
            found = (long)i;
        }
        if (fit(parser->at, name, strcspn(name, ":")) && bare_matches++ == 0)
            bare = i;
    }
    *length = best / 2;
    if (found >= 0 || bare_matches != 1)
        return found;
    *length = strcspn(parser->counters[bare], ":");
    return (long)bare;
}

static int parse_call(struct parser *parser, const struct formula_function *function)
{
    size_t count = 0;
    do {
        if (parse_formula(parser) < 0)
            return -1;
        count++;
    } while (function->of_many && take(parser, ","));
    if (!take(parser, ")"))
        return error_set(parser->err, "expected ')' to close %s(", function->name);
    return emit(parser, (struct step){STEP_CALL, count, function}, count);
}

static int parse_choice(struct parser *parser)
{
    for (const char *const *end = (const char *const[]){",", ",", ")", NULL}; *end; end++) {
        if (parse_formula(parser) < 0)
            return -1;
        if (!take(parser, *end))
            return error_set(parser->err, "expected '%s', as in if(CONDITION,THEN,ELSE)", *end);
    }
    return emit(parser, (struct step){STEP_CHOICE}, 3);
}

static int parse_name(struct parser *parser)
{
    size_t length, word = strspn(parser->at, WORD);
    if (strncasecmp(parser->at, "if(", strlen("if(")) == 0) {
        parser->at += strlen("if(");
        return parse_choice(parser);
    }
    const struct formula_function *function = formula_find_function(parser->at, word);
    if (function && parser->at[word] == '(') {
        parser->at += word + 1;
        return parse_call(parser, function);
    }
    long counter = match_counter(parser, &length);
    if (counter >= 0) {
        parser->at += length;
        return emit(parser, (struct step){STEP_COUNTER, counter}, 0);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(builtins); i++)
        if (fit(parser->at, builtins[i].name, strlen(builtins[i].name))) {
            parser->at += word;
            return emit(parser, builtins[i].step, 0);
        }
    if (!word)
        return error_set(parser->err, "expected a number, a name or '('");
    return error_set(parser->err, "'%.*s' is no counter of the group, variable or function",
                     word < 100 ? (int)word : 100, parser->at);
}

static int parse_number(struct parser *parser)
{
    char *end;
    long double number = strtold_l(parser->at, &end, number_locale());
    if (end == parser->at || !isfinite((double)number))
        return error_set(parser->err, "not a usable number");
    parser->at = end;
    return emit(parser, (struct step){STEP_NUMBER, .number = number}, 0);
}

static int parse_signed(struct parser *parser)
{
    bool negative = false;
    for (int sign; (sign = take(parser, "+-"));)
        negative ^= sign == '-';
    int status;
    if (take(parser, "(")) {
        status = parse_formula(parser);
        if (status == 0 && !take(parser, ")"))
            return error_set(parser->err, "expected an operator or ')'");
    } else {
        status = strspn(parser->at, "0123456789.") ? parse_number(parser) : parse_name(parser);
    }
    return status == 0 && negative ? emit(parser, (struct step){STEP_NEGATE}, 1) : status;
}

static int parse_power(struct parser *parser)
{
    if (++parser->depth > FORMULA_MAX_DEPTH)
        return error_set(parser->err, "nested more than %d deep", FORMULA_MAX_DEPTH);
    if (parse_signed(parser) < 0)
        return -1;
    if (take(parser, "^") &&
        (parse_power(parser) < 0 || emit(parser, (struct step){STEP_OPERATOR, '^'}, 2) < 0))
        return -1;
    parser->depth--;
    return 0;
}

static int parse_chain(struct parser *parser, const char *operators,
                       int (*parse_operand)(struct parser *))
{
    if (parse_operand(parser) < 0)
        return -1;
    for (int symbol; (symbol = take(parser, operators));)
        if (parse_operand(parser) < 0 || emit(parser, (struct step){STEP_OPERATOR, symbol}, 2) < 0)
            return -1;
    return 0;
}

static int parse_product(struct parser *parser)
{
    return parse_chain(parser, "*/%", parse_power);
}

static int parse_sum(struct parser *parser)
{
    return parse_chain(parser, "+-", parse_product);
}

static const struct comparison *comparison_at(const char *text)
{
    for (size_t i = 0; i < ARRAY_LENGTH(comparisons); i++)
        if (strncmp(text, comparisons[i].sign, strlen(comparisons[i].sign)) == 0)
            return &comparisons[i];
    return NULL;
}

static int parse_formula(struct parser *parser)
{
    if (parse_sum(parser) < 0)
        return -1;
    const struct comparison *comparison = comparison_at(parser->at);
    if (!comparison)
        return 0;
    parser->at += strlen(comparison->sign);
    if (parse_sum(parser) < 0)
        return -1;
    /* C and mathematics read A<B<C differently. */
    if (comparison_at(parser->at))
        return error_set(parser->err, "comparisons cannot be chained; write (A<B)*(B<C)");
    return emit(parser, (struct step){STEP_COMPARISON, comparison->true_for}, 2);
}

struct formula *formula_parse(const char *text, const char *const *counters, size_t counter_count,
                              struct error *err)
{
    if (strlen(text) > FORMULA_MAX_LENGTH)
        return error_null(err, "a formula is longer than the limit of %d bytes",
                          FORMULA_MAX_LENGTH);
    struct parser parser = {text, counters, counter_count, calloc(1, sizeof(struct formula)),
                            .err = err};
    int status = parser.formula ? parse_formula(&parser) : error_no_memory(err);
    if (status == 0 && *parser.at)
        status = error_set(err, "expected an operator");
    if (status == 0)
        return parser.formula;
    error_prepend(err, "formula '%.200s', column %td", text, parser.at - text + 1);
    formula_free(parser.formula);
    return NULL;
}

void formula_free(struct formula *formula)
{
    if (formula)
        free(formula->steps);
    free(formula);
}
