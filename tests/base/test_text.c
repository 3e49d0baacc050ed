#include "base/array.h"
#include "base/escape.h"
#include "base/json.h"
#include "base/keyed.h"
#include "base/table.h"
#include "base/text.h"
#include "base/textfile.h"
#include "tests/support/unit.h"

#include <cJSON.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct error err;

static const char *escaped(void (*escape)(FILE *, const char *), const char *text)
{
    static char buffer[1024];
    FILE *out = fmemopen(memset(buffer, 0, sizeof buffer), sizeof buffer, "w");
    escape(out, text);
    fclose(out);
    return buffer;
}

START_TEST(reads_lines_however_they_end)
{
    struct textfile file;
    const char *path = unit_file("lines", "\xef\xbb\xbf"
                                          "one \t\r\n\r\n\ttwo\rthree\nfour");
    const char *expected[] = {"one", "", "\ttwo", "three", "four"};
    ck_assert_int_eq(textfile_open(&file, path, 100, &err), 0);
    for (size_t i = 0; i < ARRAY_LENGTH(expected); i++)
        ck_assert_str_eq(textfile_next(&file), expected[i]);
    ck_assert_ptr_null(textfile_next(&file));
    ck_assert_int_eq(textfile_error(&file, &err, "bad %d", 7), -1);
    ck_assert_ptr_nonnull(strstr(err.message, "/lines:5: bad 7"));
    textfile_close(&file);
}
END_TEST

START_TEST(refuses_files_that_are_missing_long_or_not_text)
{
    struct textfile file;
    ck_assert_int_eq(textfile_open(&file, unit_path("none"), 9, &err), -1);
    ck_assert_int_eq(err.code, ENOENT);
    ck_assert_int_eq(textfile_open(&file, unit_file("ten", "0123456789"), 9, &err), -1);
    ck_assert_ptr_nonnull(strstr(err.message, "limit of 9 bytes"));
    ck_assert_int_eq(textfile_open(&file, "/dev/zero", 1 << 30, &err), -1);
    ck_assert_ptr_nonnull(strstr(err.message, "UTF-16"));
}
END_TEST

START_TEST(csv_quotes_only_when_needed_and_disarms_formulas)
{
    static const char *const cases[][2] = {
        {"a b", "a b"},    {"x,y", "\"x,y\""}, {"say \"a\"", "\"say \"\"a\"\"\""},
        {"=1+1", "'=1+1"}, {"'=1", "''=1"},    {"@x,y", "\"'@x,y\""},
        {"-", "-"},        {"r-1", "r-1"},     {"a\nb", "\"a\nb\""},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        ck_assert_str_eq(escaped(escape_csv, cases[i][0]), cases[i][1]);
}
END_TEST

START_TEST(markup_and_stray_bytes_stay_text)
{
    ck_assert_str_eq(escaped(escape_xml, "f<T>&\"\x01é"), "f&lt;T&gt;&amp;&quot;\\x01é");
    ck_assert_str_eq(escaped(escape_json, "</script>\xff"), "\"\\u003c/script>\\\\xff\"");
    ck_assert_str_eq(escaped(escape_terminal, "\033[1m\xc0\xaf"), "\\x1b[1m\\xc0\\xaf");
    ck_assert_int_eq(escape_terminal_width("é\n"), 5);
    ck_assert_str_eq(escaped(escape_shell, "it's $x"), "'it'\\''s $x'");
    ck_assert_str_eq(escaped(escape_shell, ""), "''");
}
END_TEST

START_TEST(json_strings_come_back_from_another_parser)
{
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        char text[24] = "";
        for (size_t i = 0; i < unit_random(&seed, sizeof text); i++)
            text[i] = (char)(1 + unit_random(&seed, 127));
        cJSON *parsed = cJSON_Parse(escaped(escape_json, text));
        ck_assert_str_eq(cJSON_GetStringValue(parsed), text);
        cJSON_Delete(parsed);
    }
}
END_TEST

START_TEST(json_is_compact_or_indented_and_keeps_whole_numbers)
{
    static const char *const expected[] = {
        "{\"a\":[-9223372036854775808,18446744073709551615,0.333,null],\"\\u003cb\":{}}\n",
        "{\n    \"a\": [-9223372036854775808, 18446744073709551615, 0.333, null],\n"
        "    \"\\u003cb\": {}\n}\n"};
    for (int levels = 0; levels <= 1; levels++) {
        char text[256] = "";
        struct json json = {fmemopen(text, sizeof text, "w"), levels, .digits = 3};
        json_open(&json, NULL, '{');
        json_open(&json, "a", '[');
        json_integer(&json, NULL, INT64_MIN);
        json_number(&json, NULL, UINT64_MAX);
        json_number(&json, NULL, 1.0 / 3);
        json_number(&json, NULL, NAN);
        json_close(&json, ']');
        json_open(&json, "<b", '{');
        json_close(&json, '}');
        json_finish(&json);
        fclose(json.out);
        ck_assert_str_eq(text, expected[levels]);
    }
}
END_TEST

START_TEST(a_key_finds_its_element_again)
{
    struct keyset words = {0};
    int *uses = NULL;
    size_t count = 0;
    ++*KEYED_TEXT(&words, "one", uses, count);
    ++*KEYED_TEXT(&words, "two", uses, count);
    ck_assert(words.added);
    ++*KEYED_BYTES(&words, "one more", 3, uses, count);
    ck_assert(!words.added);
    ck_assert(count == 2 && uses[0] == 2 && uses[1] == 1);
    keyset_clear(&words);
    free(uses);
}
END_TEST

START_TEST(numbers_follow_likwids_rules)
{
    static const struct {
        long double number;
        const char *text;
    } cases[] = {
        {4000, "4000"},
        {0.5, "0.5000"},
        {123456.78901, "123456.7890"},
        {1234567.5, "1.234568e+06"},
        {0.00004, "4.000000e-05"},
        {18446744073709551615.0L, "18446744073709551615"},
        {NAN, "-"},
        {INFINITY, "-"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        char text[TABLE_NUMBER_SIZE];
        table_format_number(text, cases[i].number);
        ck_assert_str_eq(text, cases[i].text);
    }
}
END_TEST

START_TEST(finds_only_whole_words_and_trims_both_ends)
{
    ck_assert(text_has_word("ab | abc|d", "| ", "abc") && text_has_word("ab | abc|d", "| ", "d"));
    ck_assert(!text_has_word("ab abc", " ", "a") && !text_has_word("ab abc", " ", "abcd"));
    ck_assert(!text_has_word("ab  abc ", " ", ""));
    char text[] = " \ta b\t ", blanks[] = " \t";
    ck_assert_str_eq(text_trim(text), "a b");
    ck_assert_str_eq(text_trim(blanks), "");
}
END_TEST

UNIT_SUITE("text", finds_only_whole_words_and_trims_both_ends, reads_lines_however_they_end,
           refuses_files_that_are_missing_long_or_not_text,
           csv_quotes_only_when_needed_and_disarms_formulas, markup_and_stray_bytes_stay_text,
           json_strings_come_back_from_another_parser,
           json_is_compact_or_indented_and_keeps_whole_numbers, a_key_finds_its_element_again,
           numbers_follow_likwids_rules)
