#include "base/array.h"
#include "base/text.h"
#include "bench/user/source.h"
#include "tests/support/unit.h"

#include <stdio.h>

#define SETTINGS "STREAMS 2\nTYPE SINGLE\nBYTES 12\nFLOPS 3\n"
#define CLEAN SETTINGS "DESC a # b\nLOADS 2\nbefore\nLOOP 4\ninside\n"

static struct error err;
static struct ptt ptt;

static int read_text(const char *text)
{
    ptt_clear(&ptt);
    return ptt_read(&ptt, unit_file("mine.ptt", text), &err);
}

START_TEST(a_file_is_read_however_it_was_typed)
{
    static const char *const texts[] = {
        CLEAN,
        "\xef\xbb\xbfstreams\t2 // two\r\n  Type single\r\nBYTES 12 /* c */\r\nFLOPS  3#\r\n"
        "DESC\ta # b \r\nloads 2\r\n\tbefore\r\nloop 4\r\ninside",
        "DESC a # b\n/*\nType of\nLOOP 9\n*/ // /*\n\nbefore\nLOOP 4\ninside\nloop 1b\n"
        "LOADS 2\n" SETTINGS};
    for (size_t i = 0; i < ARRAY_LENGTH(texts); i++) {
        ck_assert_msg(read_text(texts[i]) == 0, "%zu: %s", i, err.message);
        const struct kernel *kernel = &ptt.kernel;
        char summary[100];
        snprintf(summary, sizeof summary, "%s|%s|%d %d %d %d %d|%d %d %d", kernel->name,
                 kernel->formula, kernel->streams, kernel->element_size, kernel->bytes,
                 kernel->flops, kernel->stride, kernel->loads, kernel->stores,
                 kernel->trip_instructions);
        ck_assert_str_eq(summary, "mine|a # b|2 4 12 3 4|2 -1 -1");
        ck_assert_uint_eq(ptt.loop_line, 8);
        ck_assert_str_eq(ptt.lines.items[6], "before");
        ck_assert_str_eq(ptt.lines.items[8], "inside");
    }
}
END_TEST

START_TEST(a_fault_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"", "mine.ptt: no line sets STREAMS"},
        {SETTINGS "nop\n", "mine.ptt: no line sets LOOP"},
        {SETTINGS "nop\nLOOP 1\n// nop\n# nop\n/* nop */\n", "mine.ptt: there is no code below"},
        {SETTINGS "LOOP 1\nnop /*\n", "mine.ptt: a comment has no end"},
        {SETTINGS "LOOP 0\n", "mine.ptt:5: LOOP"},
        {SETTINGS "LOOP 4097\n", "mine.ptt:5: LOOP"},
        {SETTINGS "FLOPS 3\n", "mine.ptt:5: FLOPS is set already, in line 4"},
        {"\nSTREAMS 65\n", "mine.ptt:2: STREAMS"},
        {"FLOPS 1.5\n", "mine.ptt:1: FLOPS"},
        {"FLOPS 1/2\n", "mine.ptt:1: FLOPS"},
        {"BYTES\n", "mine.ptt:1: BYTES"},
        {"TYPE HALF\n", "mine.ptt:1: TYPE: 'HALF' is none of"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        ck_assert_int_eq(read_text(cases[i][0]), -1);
        ck_assert_msg(strstr(err.message, cases[i][1]), "%zu: %s", i, err.message);
    }
}
END_TEST

START_TEST(a_file_may_have_1_MiB)
{
    for (int excess = 0; excess <= 1; excess++) {
        SCOPED_FREE char *text =
            text_format("%s%*s", CLEAN, (1 << 20) - (int)strlen(CLEAN) + excess, "");
        ck_assert_int_eq(read_text(text), -excess);
    }
    ck_assert_ptr_nonnull(strstr(err.message, "limit of 1048576 bytes"));
}
END_TEST

START_TEST(a_damaged_file_is_refused_by_name_or_gives_a_sound_kernel)
{
    uint64_t seed = 1;
    int accepted = 0;
    for (int round = 0; round < 1000; round++) {
        char text[256] = CLEAN;
        unit_mutate(&seed, text, sizeof text);
        if (read_text(text) < 0) {
            ck_assert_ptr_nonnull(strstr(err.message, "mine.ptt:"));
            continue;
        }
        const struct kernel *kernel = &ptt.kernel;
        ck_assert(kernel->streams >= 1 && kernel->streams <= KERNEL_MOST_STREAMS);
        ck_assert(kernel->stride >= 1 && kernel->bytes >= 0 && kernel->flops >= 0);
        ck_assert(ptt.loop_line >= 1 && ptt.loop_line < ptt.lines.count);
        ck_assert_int_eq(source_save(&ptt, "/dev/null", &err), 0);
        accepted++;
    }
    ck_assert(accepted > 50 && accepted < 950);
}
END_TEST

UNIT_SUITE("ptt", a_file_is_read_however_it_was_typed, a_fault_is_named_with_its_line,
           a_file_may_have_1_MiB, a_damaged_file_is_refused_by_name_or_gives_a_sound_kernel)
