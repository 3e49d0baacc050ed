/* Seeded property tests of event strings, group files and perf's terms. */
#include "base/array.h"
#include "perfctr/events/name_list.h"
#include "perfctr/events/terms.h"
#include "tests/events/resolve.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 300 };

#define PICK(seed, choices) (choices)[unit_random(seed, ARRAY_LENGTH(choices))]

static uint64_t random_word(uint64_t *seed)
{
    uint64_t high = unit_random(seed, UINT32_MAX);
    return high << 32 | unit_random(seed, UINT32_MAX);
}

START_TEST(terms_read_back_as_they_were_written)
{
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        struct terms terms = {0}, again = {0};
        struct error err;
        char text[TERMS_TEXT_SIZE], name[TERM_NAME_SIZE];
        for (uint32_t left = 1 + unit_random(&seed, TERMS_MAX); left > 0; left--) {
            uint64_t value = random_word(&seed);
            snprintf(name, sizeof name, "field_%u", unit_random(&seed, 40));
            ck_assert_int_eq(terms_set(&terms, name, value >> unit_random(&seed, 64), &err), 0);
        }
        terms_format(&terms, text);
        ck_assert_int_eq(terms_parse(&again, text, &err), 0);
        for (size_t i = 0; i < terms.count; i++)
            ck_assert_uint_eq(terms_get(&again, terms.items[i].name), terms.items[i].value);
    }
}
END_TEST

START_TEST(a_split_field_holds_exactly_its_width)
{
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t before = random_word(&seed), word = before, value = unit_random(&seed, 1 << 13);
        bool fits = bits_deposit(&word, "0-7,32-35", value);
        ck_assert_int_eq(fits, value < 1 << 12);
        if (fits)
            ck_assert_uint_eq(word, (before & ~UINT64_C(0xf000000ff)) | (value & 0xff) |
                                        (value >> 8) << 32);
    }
}
END_TEST

static struct terms explained_terms(const char *argument)
{
    struct event_set *set = resolve_on_paper("skylakeX", argument);
    struct terms terms = {0};
    struct error err;
    ck_assert_int_eq(terms_parse(&terms, set->events[0].explanation.items[1], &err), 0);
    event_set_free(set);
    return terms;
}

START_TEST(three_spellings_give_one_encoding)
{
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS / 3; round++) {
        unsigned code = 1 + unit_random(&seed, 255), umask = unit_random(&seed, 256);
        unsigned threshold = unit_random(&seed, 256), invert = unit_random(&seed, 2);
        struct strlist spellings = {0};
        strlist_addf(&spellings, "r%x", code | umask << 8 | invert << 23 | threshold << 24);
        strlist_addf(&spellings, "cpu/event=%#x,umask=%u,cmask=%u%s/", code, umask, threshold,
                     invert ? ",inv" : "");
        strlist_addf(&spellings, "GENERIC_EVENT:PMC0:CONFIG=%#x:UMASK=%X:THRESHOLD=%x%s", code,
                     umask, threshold, invert ? ":INVERT" : "");
        for (size_t i = 0; i < spellings.count; i++) {
            struct terms terms = explained_terms(spellings.items[i]);
            ck_assert_msg(
                terms_get(&terms, "event") == code && terms_get(&terms, "umask") == umask &&
                    terms_get(&terms, "cmask") == threshold && terms_get(&terms, "inv") == invert,
                "%s", spellings.items[i]);
        }
        strlist_clear(&spellings);
    }
}
END_TEST

START_TEST(layout_does_not_change_a_group)
{
    static const char *const BLANKS[] = {" ", "\t", "    ", " \t ", "\xc2\xa0"};
    static const char *const ENDS[] = {"\n", "\r\n", "\r", " \n", "\n\n", "\n# note\n", "\n\t"};
    static const char PLAIN[] = "SHORT Loads\nEVENTSET\nPMC0 L1D_REPLACEMENT\n"
                                "PMC1:EDGEDETECT UOPS_ISSUED_ANY\nMETRICS\n"
                                "Long_loads PMC0/PMC1:EDGEDETECT\n";
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS / 3; round++) {
        char text[1024];
        char *end = stpcpy(text, unit_random(&seed, 2) ? "\xef\xbb\xbf" : "");
        for (const char *at = PLAIN; *at; at++)
            end = stpcpy(end, *at == ' '    ? PICK(&seed, BLANKS)
                              : *at == '\n' ? PICK(&seed, ENDS)
                                            : (char[]){*at, '\0'});
        struct event_set *set = resolve_on_paper("skylakeX", unit_file("LAYOUT.txt", text));
        ck_assert_str_eq(set->summary, "Loads");
        ck_assert_uint_eq(set->event_count, 2);
        ck_assert_str_eq(set->events[1].name, "UOPS_ISSUED_ANY");
        ck_assert_uint_eq(set->metric_count, 1);
        ck_assert_str_eq(formula_of(set, "Long_loads"), "PMC0/PMC1:EDGEDETECT");
        event_set_free(set);
    }
}
END_TEST

/* Returns whether it resolved: then its counters differ and its formulas can be evaluated. */
static bool resolves_soundly(const char *argument, struct error *err)
{
    static const long double counts[EVENT_SET_MAX_EVENTS];
    struct event_target target = target_of("zen4", true);
    *err = (struct error){0};
    struct event_set *set = event_set_resolve(&target, argument, err);
    if (!set) {
        ck_assert_msg(*err->message, "no message for %s", argument);
        return false;
    }
    for (size_t i = 0; i < set->event_count; i++)
        for (size_t j = 0; j < i; j++)
            ck_assert_str_ne(set->events[i].counter, set->events[j].counter);
    for (size_t i = 0; i < set->metric_count; i++)
        evaluate(set, set->metrics[i].formula, counts, 1);
    event_set_free(set);
    return true;
}

START_TEST(a_damaged_string_resolves_or_is_refused)
{
    uint64_t seed = 5;
    int resolved = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char text[160] = "RETIRED_UOPS:PMC0:THRESHOLD=0x2,cpu/event=0xc0,umask=1/u,r1f03,"
                         "CAS_CMD_RD:UMC*C0,cs";
        struct error err;
        unit_mutate(&seed, text, sizeof text);
        resolved += resolves_soundly(text, &err);
    }
    ck_assert(resolved > 0 && resolved < ROUNDS);
}
END_TEST

START_TEST(a_damaged_file_resolves_or_is_refused_by_name)
{
    uint64_t seed = 6;
    int resolved = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char text[256] = "SHORT Reads\nEVENTSET\nPMC0:INVERT RETIRED_UOPS\nUMC*C0 CAS_CMD_RD\n\n"
                         "METRICS\nRate [1/s] max(PMC0:INVERT,UMC*C0)/time\n\nLONG\nText.\n";
        struct error err;
        unit_mutate(&seed, text, sizeof text);
        if (resolves_soundly(unit_file("DAMAGED.txt", text), &err))
            resolved++;
        else
            ck_assert_msg(strstr(err.message, "DAMAGED.txt"), "%s", err.message);
    }
    ck_assert(resolved > 0 && resolved < ROUNDS);
}
END_TEST

START_TEST(a_damaged_list_of_names_is_read_or_refused_by_line)
{
    uint64_t seed = 7;
    int read = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char text[256] = "# Names\n[cpu]\nA.B c4 20 cmask=1\n[uncore_imc] UNC_M_\nCAS.RD 4 3\n"
                         "[cpu unconfirmed]\nC_D 1 0\n";
        char name[LISTED_NAME_SIZE], terms[LISTED_TERMS_SIZE];
        struct name_list list;
        struct error err;
        unit_mutate(&seed, text, sizeof text);
        if (name_list_open(&list, unit_file("names.txt", text), &err) == 0)
            read++;
        else
            ck_assert_msg(strstr(err.message, "names.txt:"), "%s", err.message);
        for (size_t i = 0; i < list.count; i++) {
            listed_short_name(&list.events[i], name);
            listed_terms(&list.events[i], terms);
            ck_assert_uint_eq(strlen(name), strlen(list.events[i].name));
            ck_assert_ptr_nonnull(strstr(terms, ",umask=0x"));
        }
        name_list_close(&list);
    }
    ck_assert(read > 0 && read < ROUNDS);
}
END_TEST

UNIT_SUITE("parsers", terms_read_back_as_they_were_written, a_split_field_holds_exactly_its_width,
           three_spellings_give_one_encoding, layout_does_not_change_a_group,
           a_damaged_string_resolves_or_is_refused, a_damaged_file_resolves_or_is_refused_by_name,
           a_damaged_list_of_names_is_read_or_refused_by_line)
