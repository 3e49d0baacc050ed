#include "profile/reduce/rules.h"
#include "tests/support/unit.h"

#include <string.h>

#define ENTRY(who, name, kind, value, calls)                                                       \
    who " 1 \"" name "\" " kind " " value " 10.0 GROUP=\"TAU_READ | TAU_IO\"\n"                    \
        " 10.0 1 1,000 " calls " 4 0 " name "\n"

static const char DUMP[] = "default.dep\n2 templated_functions_MULTI_TIME\n%time msec\n"
    /* clang-format off */
    ENTRY("0,0,0", "say \"hi\" ", "incl", "7", "7")
    ENTRY("t", "say \"hi\" [{a.c} {1,0}] [THROTTLED]", "excl", "50", "100")
    ENTRY("t", "say \"hi\" [{a.c} {1,0}] [THROTTLED]", "incl", "150", "100")
    ENTRY("t", "say \"hi\" [{a.c} {1,0}] [UNTIMED]", "incl", "0", "1E+06")
    ENTRY("t", "main => say \"hi\"", "incl", "150", "100")
    ENTRY("m", "say \"hi\"", "incl", "75", "50");
/* clang-format on */

static int read_text(struct dump *dump, const char *text, struct error *err)
{
    FILE *in = fmemopen((void *)text, strlen(text), "r");
    int status = dump_read(dump, in, "dump", err);
    fclose(in);
    return status;
}

START_TEST(rules_see_the_total_over_all_threads)
{
    static const struct {
        const char *text;
        bool matches;
    } cases[] = {
        {DEFAULT_RULE, true},           {"NumCalls=1000100", true}, {"usecs/call = 1.5", true},
        {"TAU_IO:usec < 51", true},     {"TAU:usec < 51", false},   {"cumusec > 150", false},
        {"usec > 1 & usec < 2", false},
    };
    struct dump dump = {0};
    struct reduce_rules rules = {0};
    struct error err;
    ck_assert_int_eq(read_text(&dump, DUMP, &err), 0);
    ck_assert_uint_eq(dump.count, 1);
    ck_assert_str_eq(dump.routines->name, "say \"hi\"");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ck_assert_int_eq(rules_add(&rules, cases[i].text, &err), 0);
        ck_assert_msg(rule_matches(&rules.items[i], dump.routines) == cases[i].matches, "%s",
                      cases[i].text);
    }
    rules_clear(&rules);
    dump_clear(&dump);
}

START_TEST(a_faulty_rule_names_its_line)
{
    struct reduce_rules rules = {0};
    struct error err;
    ck_assert_int_eq(rules_load(&rules, unit_file("rules", "# mine\r\n\r\ncalls > 1\r\n"), &err),
                     -1);
    ck_assert_ptr_nonnull(strstr(err.message, "rules:3: profiles have no field 'calls'"));
    rules_clear(&rules);
}

START_TEST(damaged_input_is_read_or_refused)
{
    uint64_t seed = 3;
    for (int round = 0; round < 1000; round++) {
        char text[sizeof DUMP + 64], rule[64] = "A:" DEFAULT_RULE;
        struct dump dump = {0};
        struct reduce_rules rules = {0};
        struct error err;
        memcpy(text, DUMP, sizeof DUMP);
        unit_mutate(&seed, text, sizeof text);
        unit_mutate(&seed, rule, sizeof rule);
        if (read_text(&dump, text, &err) < 0)
            ck_assert_int_eq(strncmp(err.message, "dump", strlen("dump")), 0);
        if (rules_add(&rules, rule, &err) == 0 && dump.count)
            rule_matches(rules.items, dump.routines);
        rules_clear(&rules);
        dump_clear(&dump);
    }
}

UNIT_SUITE("reduce", rules_see_the_total_over_all_threads, a_faulty_rule_names_its_line,
           damaged_input_is_read_or_refused)
