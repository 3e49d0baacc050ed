#include "base/wildcard.h"
#include "profile/select/selection.h"
#include "tests/support/unit.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char SAMPLE[] = "Free text\n"
                             "  begin_exclude_list\n"
                             "# a comment\n"
                             "ti\n"
                             "char *name(long) C \n"
                             "\"#::operator[](int)\"\n"
                             "end_step [{/src/a.c} {3,0}] [THROTTLED]\n"
                             "__m_MOD_work\n"
                             "ns::spin\n"
                             "END_EXCLUDE_LIST\n"
                             "BEGIN_FILE_INCLUDE_LIST\n*.c\n./src/?.f90\nEND_FILE_INCLUDE_LIST\n"
                             "BEGIN_FILE_EXCLUDE_LIST\nold*\nEND_FILE_EXCLUDE_LIST\n";

START_TEST(routine_patterns_cover_whole_names)
{
    static const char *const excluded[] = {"ti", "name", "Grid::operator[](int)", "end_step",
                                           "ns::spin(void (*)(int)) const"};
    static const char *const admitted[] = {"tiny", "Ti", "names", "a comment", "ns::spinner(int)"};
    struct selection selection = {0};
    struct error err;
    ck_assert_int_eq(selection_parse(&selection, SAMPLE, "sample", &err), 0);
    for (size_t i = 0; i < 5; i++) {
        ck_assert_msg(!selection_admits_routine(&selection, excluded[i], NULL, false), "%s",
                      excluded[i]);
        ck_assert_msg(selection_admits_routine(&selection, admitted[i], NULL, false), "%s",
                      admitted[i]);
    }
    ck_assert(!selection_admits_routine(&selection, "m::work", "__m_MOD_work", true));
    selection_clear(&selection);
}

START_TEST(fortran_names_match_in_any_case)
{
    static const char text[] = "BEGIN_INCLUDE_LIST\nSOLVER::RELAX\nInit_#\nEND_INCLUDE_LIST\n";
    struct selection selection = {0};
    struct error err;
    ck_assert_int_eq(selection_parse(&selection, text, "sample", &err), 0);
    for (int fortran = 0; fortran < 2; fortran++) {
        ck_assert(selection_admits_routine(&selection, "solver::relax", NULL, fortran) == fortran);
        ck_assert(selection_admits_routine(&selection, "init_grid", NULL, fortran) == fortran);
    }
    selection_clear(&selection);
}

START_TEST(an_exclusion_wins_over_an_inclusion)
{
    struct selection selection = {0};
    struct error err;
    ck_assert_int_eq(selection_load(&selection, unit_file("select.tau", SAMPLE), &err), 0);
    ck_assert(selection_admits_file(&selection, "/old/new.c"));
    ck_assert(selection_admits_file(&selection, "/home/src/\xc3\xa9.f90"));
    ck_assert(!selection_admits_file(&selection, "/home/mysrc/a.f90"));
    ck_assert(!selection_admits_file(&selection, "/new/older.c"));
    selection_clear(&selection);
}

START_TEST(faults_name_their_line)
{
    static const char *const cases[][2] = {
        {"BEGIN_EXCLUDE_LIST\na\n", "f:2: END_EXCLUDE_LIST is missing"},
        {"BEGIN_EXCLUDE_LIST\nEND_INCLUDE_LIST\n", "f:2: END_EXCLUDE_LIST is missing"},
        {"\nEND_INCLUDE_LIST\n", "f:2: END_INCLUDE_LIST without BEGIN_INCLUDE_LIST"},
        {"BEGIN_EXCLUDE\n", "f:1: unknown section 'BEGIN_EXCLUDE'"},
        {"tiny\nti\n", "f has no section, such as BEGIN_EXCLUDE_LIST"},
    };
    for (size_t i = 0; i < 5; i++) {
        struct selection selection = {0};
        struct error err;
        ck_assert_int_eq(selection_parse(&selection, cases[i][0], "f", &err), -1);
        ck_assert_str_eq(err.message, cases[i][1]);
        selection_clear(&selection);
    }
}

START_TEST(wildcards_agree_with_fnmatch)
{
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char pattern[8] = "", text[8] = "";
        for (uint32_t i = unit_random(&seed, sizeof pattern); i--;)
            pattern[i] = "ab*?"[unit_random(&seed, 4)];
        for (uint32_t i = unit_random(&seed, sizeof text); i--;)
            text[i] = "ab"[unit_random(&seed, 2)];
        if (wildcard_covers(pattern, '*', text, strlen(text)) != !fnmatch(pattern, text, 0))
            ck_abort_msg("%s and %s", pattern, text);
    }
}

START_TEST(what_was_read_can_be_written_and_read_again)
{
    uint64_t seed = 2;
    for (int round = 0; round < 1000; round++) {
        char text[sizeof SAMPLE + 64], *written;
        size_t size;
        struct selection first = {0}, second = {0};
        struct error err;
        memcpy(text, SAMPLE, sizeof SAMPLE);
        unit_mutate(&seed, text, sizeof text);
        selection_parse(&first, text, "mutant", &err);
        FILE *out = open_memstream(&written, &size);
        selection_write(&first, out);
        fclose(out);
        ck_assert_int_eq(selection_parse(&second, written, "written", &err), 0);
        for (int list = 0; list < SELECT_LIST_COUNT; list++)
            ck_assert_uint_eq(first.patterns[list].count, second.patterns[list].count);
        free(written);
        selection_clear(&first);
        selection_clear(&second);
    }
}

UNIT_SUITE("selection", routine_patterns_cover_whole_names, fortran_names_match_in_any_case,
           an_exclusion_wins_over_an_inclusion, faults_name_their_line,
           wildcards_agree_with_fnmatch, what_was_read_can_be_written_and_read_again)
