#include "base/array.h"
#include "formula/formula.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const counters[] = {"PMC1",         "PMC10", "PMC1:EDGEDETECT",
                                       "FIXC0:KERNEL", "GONE",  "BIG"};
static const long double counts[] = {6, 100, 3, 8, NAN, 18446744073709551615.0L};
static const long double variables[FORMULA_VARIABLE_COUNT] = {2, 0.25, 2, 4};
static struct error err;

static struct formula *parse(const char *text)
{
    return formula_parse(text, counters, ARRAY_LENGTH(counters), &err);
}

static long double evaluate(const char *text)
{
    struct formula *formula = parse(text);
    ck_assert_msg(formula, "%s", err.message);
    long double value = formula_evaluate(formula, counts, variables);
    formula_free(formula);
    return value;
}

START_TEST(gives_hand_derived_values)
{
    static const struct {
        const char *text;
        long double value;
    } cases[] = {
        {"1+2*3-4/2", 5},
        {"2^3^2", 512},
        {"-2^2", 4},
        {"2^-1", 0.5},
        {"7%4", 3},
        {"10-3-2", 5},
        {"1.0E-06*2000000/time", 1},
        {"PMC10/PMC1:EDGEDETECT*PMC1", 200},
        {"fixc0*inverseClock", 2},
        {"num_sockets*num_numadomains+true+false", 9},
        {"max(1,PMC1,2)+min(4,-1)+sum(1,2)+avg(2,4)", 11},
        {"median(9,1,5,3)+var(1,3)", 5},
        {"sqrt(abs(-16))+floor(1.5)+ceil(1.5)+log(1)+cbrt(27)", 10},
        {"(1<2)+2*(2<2)+4*(2<=2)+8*(3<=2)", 5},
        {"(3>2)+2*(2>2)+4*(2>=2)+8*(1>=2)", 5},
        {"(2==2)+2*(1==2)+4*(1!=2)+8*(2!=2)", 5},
        {"1+2 > 2*1", 1},
        {"PMC1:EDGEDETECT<PMC1", 1},
        {"if(PMC1>5,10,20)+IF(PMC1>6,1,2)+if(-0.5,100,0)", 112},
        {"if(PMC1==6,7,1/(PMC1-6))+if(0,log(0),1)", 8},
        {"BIG", 18446744073709551615.0L},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        ck_assert_msg(evaluate(cases[i].text) == cases[i].value, "%s", cases[i].text);
}
END_TEST

START_TEST(a_gap_or_a_zero_divisor_gives_no_number)
{
    static const char *const cases[] = {
        "GONE*0",  "GONE^0",       "max(1,GONE)", "1/(1/0)",     "0/0",         "1%0",
        "log(0)",  "10^400",       "GONE>0",      "GONE!=1",     "1/0>1",       "max(1,0/0)",
        "(0/0)^0", "if(GONE,1,1)", "if(0/0,1,1)", "if(1,1/0,1)", "if(1,1,GONE)"};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        ck_assert_msg(isnan(evaluate(cases[i])), "%s", cases[i]);
}
END_TEST

START_TEST(errors_give_the_column)
{
    static const char *const cases[][2] = {
        {"PMC1+PMC2", "column 6: 'PMC2' is no counter"},
        {"PMC100", "column 1"},
        {"(1+2", "column 5: expected an operator or ')'"},
        {"1 $ 2", "column 3"},
        {"1+", "column 3"},
        {"sqrt(1,2)", "column 7"},
        {"1<2<3", "column 4: comparisons cannot be chained"},
        {"1=2", "column 2"},
        {"1<", "column 3"},
        {"if(1,2)", "column 7: expected ','"},
        {"if(1,2,3,4)", "column 9: expected ')'"},
        {"", "column 1"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        ck_assert_ptr_null(parse(cases[i][0]));
        ck_assert_msg(strstr(err.message, cases[i][1]), "%s", err.message);
    }
}
END_TEST

START_TEST(refuses_what_is_past_a_limit)
{
    static char text[FORMULA_MAX_LENGTH + 2];
    memset(text, '(', FORMULA_MAX_LENGTH);
    ck_assert_ptr_null(parse(text));
    ck_assert_ptr_nonnull(strstr(err.message, "nested"));
    for (size_t i = 0; i <= FORMULA_MAX_LENGTH; i++)
        text[i] = i % 2 ? '+' : '1';
    ck_assert_ptr_null(parse(text));
    ck_assert_ptr_nonnull(strstr(err.message, "limit"));
    text[FORMULA_MAX_LENGTH - 1] = '\0';
    ck_assert(evaluate(text) == FORMULA_MAX_LENGTH / 2.0);
}
END_TEST

static long generate(uint64_t *seed, FILE *out, int depth, int binding);

static long generate_comparison(uint64_t *seed, FILE *out, int depth, int binding)
{
    static const char *const signs[] = {"<", "<=", ">", ">=", "==", "!="};
    size_t sign = unit_random(seed, ARRAY_LENGTH(signs));
    fputs(binding ? "(" : "", out);
    long a = generate(seed, out, depth, 1);
    fputs(signs[sign], out);
    long b = generate(seed, out, depth, 1);
    fputs(binding ? ")" : "", out);
    const bool truths[] = {(a < b), a <= b, (a > b), a >= b, a == b, a != b};
    return truths[sign];
}

static long generate_call(uint64_t *seed, FILE *out, int depth)
{
    bool is_choice = unit_random(seed, 2);
    long values[3];
    fputs(is_choice ? "if(" : "max(", out);
    for (int i = 0; i < 3; i++) {
        values[i] = generate(seed, out, depth, 0);
        fputc(i < 2 ? ',' : ')', out);
    }
    if (is_choice)
        return values[0] ? values[1] : values[2];
    long larger = values[0] > values[1] ? values[0] : values[1];
    return larger > values[2] ? larger : values[2];
}

/* Writes a random formula with only the parentheses that it needs, and returns its value. */
static long generate(uint64_t *seed, FILE *out, int depth, int binding)
{
    if (!depth || !unit_random(seed, 4)) {
        long number = unit_random(seed, 9);
        fprintf(out, "%ld", number);
        return number;
    }
    if (!unit_random(seed, 3))
        return unit_random(seed, 2) ? generate_comparison(seed, out, depth - 1, binding)
                                    : generate_call(seed, out, depth - 1);
    char symbol = "+-*"[unit_random(seed, 3)];
    int own = symbol == '*' ? 2 : 1;
    fputs(own < binding ? "(" : "", out);
    long left = generate(seed, out, depth - 1, own);
    fputc(symbol, out);
    long right = generate(seed, out, depth - 1, own + 1);
    fputs(own < binding ? ")" : "", out);
    return symbol == '+' ? left + right : symbol == '-' ? left - right : left * right;
}

START_TEST(agrees_with_c_on_random_formulas_and_survives_damaged_ones)
{
    uint64_t seed = 7;
    for (int round = 0; round < 3000; round++) {
        char text[512] = "";
        FILE *out = fmemopen(text, sizeof text, "w");
        long expected = generate(&seed, out, 4, 0);
        fclose(out);
        ck_assert_msg(evaluate(text) == expected, "%s", text);
        unit_mutate(&seed, text, sizeof text);
        struct formula *formula = parse(text);
        ck_assert(formula ? !isinf(formula_evaluate(formula, counts, variables))
                          : !!strstr(err.message, "column"));
        formula_free(formula);
    }
}
END_TEST

START_TEST(a_gap_anywhere_in_a_random_formula_gives_no_number)
{
    uint64_t seed = 11;
    for (int round = 0; round < 1000; round++) {
        char text[512] = "", spoilt[520];
        FILE *out = fmemopen(text, sizeof text, "w");
        generate(&seed, out, 4, 0);
        fclose(out);
        const char *digit = strpbrk(text + unit_random(&seed, strlen(text)), "0123456789");
        digit = digit ? digit : strpbrk(text, "0123456789");
        snprintf(spoilt, sizeof spoilt, "%.*sGONE%s", (int)(digit - text), text, digit + 1);
        ck_assert_msg(isnan(evaluate(spoilt)), "%s", spoilt);
    }
}
END_TEST

UNIT_SUITE("formula", gives_hand_derived_values, a_gap_or_a_zero_divisor_gives_no_number,
           errors_give_the_column, refuses_what_is_past_a_limit,
           agrees_with_c_on_random_formulas_and_survives_damaged_ones,
           a_gap_anywhere_in_a_random_formula_gives_no_number)
