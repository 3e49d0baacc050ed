#include "sampling/probes/rules.h"
#include "tests/support/unit.h"

#include <fnmatch.h>
#include <string.h>

static bool covers(const char *text, const char *path, const char *symbol, const char *name)
{
    struct routine_rule rule;
    struct error err;
    ck_assert_int_eq(rule_parse(&rule, text, &err), 0);
    bool covered = rule_covers_file(&rule, path) && rule_covers_routine(&rule, symbol, name);
    rule_clear(&rule);
    return covered;
}

START_TEST(a_library_may_lack_its_folder_and_version)
{
    ck_assert(covers("libm.so!sin", "/lib/libm.so.6", "sin", "sin"));
    ck_assert(covers("/lib/*!s.*", "/lib/libm.so.6", "sin", "sin"));
    ck_assert(!covers("libm!sin", "/lib/libmpi.so", "sin", "sin"));
    ck_assert(!covers("libm.so!si", "/lib/libm.so.6", "sin", "sin"));
}

START_TEST(a_routine_goes_by_its_name_or_its_symbol)
{
    ck_assert(covers("a::f", "app", "_ZN1a1fEi", "a::f(int)"));
    ck_assert(covers("_ZN1a1fEi", "app", "_ZN1a1fEi", "a::f(int)"));
    ck_assert(covers("a::operator!=", "app", "_Z", "a::operator!=(a)"));
    ck_assert(covers("app!a::operator!", "app", "_Z", "a::operator!()"));
    ck_assert(covers("solve", "app", "solve_", "solve_"));
    ck_assert(!covers("f", "app", "_ZN1a1fEi", "a::f(int)"));
}

static void fill(uint64_t *seed, char text[static 8], const char *letters)
{
    size_t length = 1 + unit_random(seed, 7);
    for (size_t i = 0; i < length; i++)
        text[i] = letters[unit_random(seed, (uint32_t)strlen(letters))];
    text[length] = '\0';
}

START_TEST(wildcards_agree_with_fnmatch)
{
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        char pattern[8], name[8];
        fill(&seed, pattern, "ab*?");
        fill(&seed, name, "ab");
        ck_assert_int_eq(covers(pattern, "app", name, name), fnmatch(pattern, name, 0) == 0);
    }
}

START_TEST(an_overlong_rule_is_refused)
{
    char text[RULE_LONGEST + 2] = "";
    struct routine_rule rule;
    struct error err;
    memset(text, 'a', RULE_LONGEST + 1);
    ck_assert_int_eq(rule_parse(&rule, text, &err), -1);
}

UNIT_SUITE("rules", a_library_may_lack_its_folder_and_version,
           a_routine_goes_by_its_name_or_its_symbol, wildcards_agree_with_fnmatch,
           an_overlong_rule_is_refused)
