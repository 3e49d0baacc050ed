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

/* Reads a file with one place, which has that member, and one group without events. */
static struct result *read_rows(const char *member)
{
    char text[1024];
    struct result *result = result_new();
    snprintf(text, sizeof text,
             "{\"record\":\"header\",\"format\":1,\"start_time\":0,\"expected_ranks\":0,"
             "\"strings\":[\"]\"],\"machines\":[{\"cpu_name\":\"\",\"cpu_type\":\"\","
             "\"architecture\":\"\",\"clock_hz\":0,\"sockets\":0,\"numa_domains\":0}],"
             "\"groups\":[{\"name\":\"G\"}],\"regions\":[[\"r\",\"marker\",\"\",0,\"\"]],"
             "\"paths\":[[-1,0]]}\n"
             "{\"record\":\"rank\",\"rank\":0,\"repeat\":0,\"machine\":0,\"exit_status\":0,"
             "\"host\":\"rows\",\"metadata\":[\"rows\",\"\\\"rows\\\":[[\"],"
             "\"places\":[{\"kind\":\"cpu\",%s,\"cpu\":3,\"thread\":0}]}\r\n"
             "{\"record\":\"end\",\"ranks\":1}\n",
             member);
    if (read_text(result, text, strlen(text)) == 0)
        return result;
    result_free(result);
    return NULL;
}

START_TEST(rows_are_json_however_they_are_spaced)
{
    static const char *const sound[] = {
        "\"rows\":[[0,0,0,7,0,[1.5]]]", "\"rows\" :\t[ [ 0 , 0, 0, 7.0, 0, [ 15e-1 ] ] ] ",
        "\"rows\":[[0,0,0,\"7\",0,[{\"value\":1.5,\"coverage\":1,\"unit\":0,\"]\":\"\\\"[\"}]]]",
        "\"rows\":[[0,0,0,7,0,[1.5],[\"later\",[]],2]]"};
    static const char *const damaged[] = {"\"rows\":0",
                                          "\"rows\":[0]",
                                          "\"rows\":[[0,0,0,7,0]]",
                                          "\"rows\":[[0,0,0,7,0,[]]]",
                                          "\"rows\":[[0,0,0,7,0,[1,2]]]",
                                          "\"rows\":[[0,0,0,7,0,[1,]]]",
                                          "\"rows\":[[0,0,0,7,0,[1]],]",
                                          "\"rows\":[[0,0,0,7 0,[1]]]",
                                          "\"rows\":[[0,0,0,7.5,0,[1]]]",
                                          "\"rows\":[[1,0,0,7,0,[1]]]",
                                          "\"rows\":[[0,0,0,7,0,[1]][0,0,0,7,0,[1]]]",
                                          "\"rows\":[[0,0,0,7,0,[1]]]0",
                                          "\"rows\":[[0,0,0,7,0,[1]]"};
    for (size_t i = 0; i < ARRAY_LENGTH(sound); i++) {
        struct result *result = read_rows(sound[i]);
        ck_assert_msg(result, "%s: %s", sound[i], err.message);
        const struct result_place *place = result->ranks->places;
        ck_assert(place->cpu == 3 && place->row_count == 1 && place->rows->calls == 7 &&
                  place->rows->values->number == 1.5);
        ck_assert_str_eq(result->ranks->metadata.items[1], "\"rows\":[[");
        result_free(result);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(damaged); i++) {
        ck_assert_msg(!read_rows(damaged[i]), "%s", damaged[i]);
        ck_assert_msg(strstr(err.message, "run:2: damaged run file"), "%s", err.message);
    }
}
END_TEST

START_TEST(numbers_are_rounded_as_by_strtod)
{
    uint64_t bits = 1;
    for (int round = 0; round < 2000; round++) {
        char number[64], member[128];
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        snprintf(number, sizeof number, "%.*f", round % 23,
                 ldexp((double)(bits >> 11), round % 97 - 90));
        snprintf(member, sizeof member, "\"rows\":[[0,0,0,1,0,[%s]]]", number);
        struct result *result = read_rows(member);
        ck_assert_msg(result->ranks->places->rows->values->number == strtod(number, NULL), "%s",
                      number);
        result_free(result);
    }
}
END_TEST

START_TEST(files_of_one_host_keep_their_own_regions)
{
    static const char *const names[][2] = {
        {"a", "b"}, {"a", "b"}, {"b", "a"}, {"b", "a"}, {"a", "c"}};
    SCOPED(runfile_memo_clear) struct runfile_memo memo = {0};
    struct result *result = result_new();
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        char *text = rank_file((int)i, names[i][0], names[i][1]);
        FILE *out = fopen(unit_path("rank.run"), "we");
        ck_assert(out && fputs(text, out) >= 0 && fclose(out) == 0);
        free(text);
        ck_assert_int_eq(runfile_load_alike(result, unit_path("rank.run"), &memo, &err), 0);
        const struct result_row *rows = result->ranks[i].places->rows;
        for (size_t row = 0; row < 2; row++)
            ck_assert_str_eq(result->regions[result->paths[rows[row].path].region].name,
                             names[i][row]);
    }
    ck_assert(result->machine_count == 1 && result->machines->cpus[1].core == 1);
    result_free(result);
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

UNIT_SUITE("runfile", rows_are_json_however_they_are_spaced, numbers_are_rounded_as_by_strtod,
           files_of_one_host_keep_their_own_regions, notes_keep_their_codes_whatever_their_wording,
           every_section_and_digit_comes_back, ranks_files_merge_by_what_they_define,
           no_part_of_a_file_passes_for_the_whole, a_newer_format_and_other_files_are_named_as_such,
           a_damaged_file_is_refused_or_consistent)
