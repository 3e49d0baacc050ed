#include "base/array.h"
#include "result/runfile.h"
#include "tests/result/sample.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>

static struct error err;

static char *file_of(struct result *result)
{
    static char *text; /* GCC 12 takes what it points to for a local otherwise */
    size_t size;
    FILE *out = open_memstream(&text, &size);
    runfile_write(result, out);
    fclose(out);
    result_free(result);
    return text;
}

/* One rank with something in every section. Its regions are defined in the order given. */
static char *rank_file(int number, const char *first, const char *second)
{
    struct result *result = sample_result();
    struct result_place *place = sample_place(result, number, 1);
    struct result_rank *rank = result->ranks;
    strlist_split(&result->command, "./app a\"b", " ");
    strlist_split(&rank->metadata, "key value", " ");
    strlist_add(&result->notes, "a note");
    sample_row(result, place, first, 3, 0.125, UINT64_MAX, -1, NAN);
    sample_row(result, place, second, 1, 2, 5000000000000001, 7, 9)->values[3].coverage = 0.5F;
    result_add_interval(result, rank, 0, 1.5, &err)->values[1] = value_measured(42);
    *ARRAY_APPEND(rank->messages, rank->message_count) = (struct result_message){1, 2, 3};
    *ARRAY_APPEND(place->user_events, place->user_event_count) =
        (struct result_user_event){result_text(result, "size", &err), 2, 1, 3, 4, 10};
    *ARRAY_APPEND(result->ceilings, result->ceiling_count) = (struct result_ceiling){
        result_text(result, "L1", &err), result_text(result, "load", &err), true, 1e11, 2};
    return file_of(result);
}

static int read_text(struct result *result, const char *text, size_t size)
{
    FILE *in = fmemopen((void *)text, size, "r");
    int status = runfile_read(result, in, "run", NULL, NULL, &err);
    fclose(in);
    return status;
}

START_TEST(every_section_and_digit_comes_back)
{
    char *text = rank_file(0, "a", "a/\"b\"\n");
    struct result *result = result_new();
    ck_assert_msg(read_text(result, text, strlen(text)) == 0, "%s", err.message);
    const struct result_rank *rank = result->ranks;
    const struct result_row *rows = rank->places[0].rows;
    ck_assert(rows[0].values[1].number == UINT64_MAX);
    ck_assert(rows[1].values[1].number == 5000000000000001);
    ck_assert_int_eq(rows[0].values[2].state, VALUE_ELSEWHERE);
    ck_assert_str_eq(result_string(result, rows[0].values[3].reason), "no PMU");
    ck_assert_float_eq(rows[1].values[3].coverage, 0.5F);
    ck_assert_str_eq(result->regions[result->paths[rows[1].path].region].name, "\"b\"\n");
    ck_assert(rank->intervals[0].end == 1.5 && rank->intervals[0].values[1].number == 42);
    ck_assert(rank->messages[0].bytes == 3 && rank->places[0].user_events[0].sum_of_squares == 10);
    ck_assert(result->ceilings[0].rate == 1e11 && result->machines[0].cpus[1].core == 1);
    char *again = file_of(result);
    ck_assert_str_eq(again, text);
    free(again);
    free(text);
}
END_TEST

START_TEST(ranks_files_merge_by_what_they_define)
{
    char *texts[] = {rank_file(1, "a", "b"), rank_file(0, "b", "c")};
    struct result *result = result_new();
    for (size_t i = 0; i < 2; i++) {
        ck_assert_int_eq(read_text(result, texts[i], strlen(texts[i])), 0);
        free(texts[i]);
    }
    result_sort_ranks(result);
    ck_assert(result->region_count == 3 && result->group_count == 1 && result->machine_count == 1);
    ck_assert_int_eq(result->notes.count, 1);
    ck_assert_int_eq(result->ranks[0].places[0].rows[0].path,
                     result->ranks[1].places[0].rows[1].path);
    result_free(result);
}
END_TEST

START_TEST(no_part_of_a_file_passes_for_the_whole)
{
    char *text = rank_file(0, "a", "b");
    for (size_t size = 1; size < strlen(text) - 1; size++) {
        struct result *result = result_new();
        ck_assert_int_eq(read_text(result, text, size), -1);
        ck_assert_msg(strstr(err.message, "cut short"), "%s", err.message);
        result_free(result);
    }
    free(text);
}
END_TEST

START_TEST(a_newer_format_and_other_files_are_named_as_such)
{
    static const char *const cases[][2] = {
        {"{\"record\":\"header\",\"format\":3}\n", "run:1: a newer Corescope"},
        {"Event,Counter\n", "run:1: not a run file"},
        {"{\"record\":\"end\",\"ranks\":0}\n", "run:1: damaged run file (the header"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct result *result = result_new();
        ck_assert_int_eq(read_text(result, cases[i][0], strlen(cases[i][0])), -1);
        ck_assert_msg(strstr(err.message, cases[i][1]), "%s", err.message);
        result_free(result);
    }
}
END_TEST

START_TEST(a_damaged_file_is_refused_or_consistent)
{
    uint64_t seed = 3;
    char *whole = rank_file(0, "a", "a/b"), text[4096];
    for (int round = 0; round < 3000; round++) {
        snprintf(text, sizeof text, "%s", whole);
        unit_mutate(&seed, text, sizeof text);
        struct result *result = result_new();
        if (read_text(result, text, strlen(text)) < 0)
            ck_assert_int_eq(strncmp(err.message, "run:", 4), 0);
        /* Whatever was read can be written and read again. */
        char *again = file_of(result);
        result = result_new();
        ck_assert_msg(read_text(result, again, strlen(again)) == 0, "%s", err.message);
        result_free(result);
        free(again);
    }
    free(whole);
}
END_TEST

START_TEST(notes_keep_their_codes_whatever_their_wording)
{
    struct result *result = sample_result();
    strlist_add(&result->notes, "A not measured: a decoy");
    result_note_absence(result, "B fehlt", "no sensor");
    result_add_note(result, (struct result_note){NOTE_CUT_SHORT}, "abgebrochen");
    char *text = file_of(result);
    result = result_new();
    result_reason(result, "a text that shifts the numbers");
    ck_assert_int_eq(read_text(result, text, strlen(text)), 0);
    ck_assert(result_note_at(result, 0).code == NOTE_FREE_TEXT);
    ck_assert_str_eq(result_string(result, (int32_t)result_note_at(result, 1).reason), "no sensor");
    ck_assert(result_note_at(result, 2).code == NOTE_CUT_SHORT);
    result_free(result);

    /* A file of an earlier release has only the wording. */
    *strstr(text, "note_codes") = 'x';
    result = result_new();
    ck_assert_int_eq(read_text(result, text, strlen(text)), 0);
    ck_assert(result_has_note(
        result, (struct result_note){NOTE_ABSENCE, result_reason(result, "a decoy")}));
    ck_assert(!result_has_note(result, (struct result_note){NOTE_CUT_SHORT}));
    result_free(result);
    free(text);
}
END_TEST

UNIT_SUITE("runfile", notes_keep_their_codes_whatever_their_wording,
           every_section_and_digit_comes_back, ranks_files_merge_by_what_they_define,
           no_part_of_a_file_passes_for_the_whole, a_newer_format_and_other_files_are_named_as_such,
           a_damaged_file_is_refused_or_consistent)
