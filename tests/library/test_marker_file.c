#include "runtime/plugin/marker_file.h"
#include "tests/support/unit.h"

#include <string.h>

#define SAMPLE                                                                                     \
    "2 2 2\n0:a-b: c-0\n1:solve-1\n0 0 4 3 1.500000e+00 2 1.000000e+03 nan\n"                      \
    "0 0 6 1 2.5 2 7 8\n1 1 6 5000000000 0.25 0\n"

static struct error err;
static struct marker_file file;

static int parse(const char *text)
{
    marker_file_clear(&file);
    return marker_file_read(&file, unit_file("markers.txt", text), &err);
}

START_TEST(regions_and_threads_are_read)
{
    ck_assert_int_eq(parse(SAMPLE), 0);
    ck_assert_uint_eq(file.region_count, 2);
    const struct filed_region *first = &file.regions[0], *second = &file.regions[1];
    ck_assert_str_eq(first->tag, "a-b: c");
    ck_assert_uint_eq(first->thread_count, 2);
    ck_assert_int_eq(first->threads[0].cpu, 4);
    ck_assert_uint_eq(first->threads[0].calls, 3);
    ck_assert(first->threads[0].values[ROW_TIME].number == 1.5);
    ck_assert(first->threads[0].values[ROW_EVENTS].number == 1000);
    ck_assert_int_eq(first->threads[0].values[ROW_EVENTS + 1].state, VALUE_ABSENT);
    ck_assert_int_eq(second->group, 1);
    ck_assert_uint_eq(second->threads[0].calls, 5000000000);
}
END_TEST

START_TEST(damage_is_named_by_its_line)
{
    static const char *const cases[][2] = {
        {"", "markers.txt:0: expected the numbers"},
        {"1 2 1\n0:a-0\n", "markers.txt:2: the file ends too early"},
        {"1 1 1\n7:a-0\n", "markers.txt:2: expected 0:TAG-GROUP"},
        {"1 1 1\n0:a-0\n1 0 0 1 1 0\n", "markers.txt:3: region"},
        {"1 1 1\n0:a-0\n0 0 0 1 1 2 5\n", "markers.txt:3: "},
        {"1 1 1\n0:a-0\n0 0 0 1 1 1 5\n0 0 1 1 1 0\n", "markers.txt:4: the region has 1 events"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ck_assert_int_eq(parse(cases[i][0]), -1);
        ck_assert_msg(strstr(err.message, cases[i][1]), "%s", err.message);
        ck_assert_uint_eq(file.region_count, 0);
    }
}
END_TEST

START_TEST(any_text_is_read_or_refused)
{
    uint64_t seed = 5;
    for (int i = 0; i < 1000; i++) {
        char text[256] = SAMPLE;
        unit_mutate(&seed, text, sizeof text);
        if (parse(text) < 0)
            ck_assert_ptr_nonnull(strstr(err.message, "markers.txt"));
    }
}
END_TEST

UNIT_SUITE("marker_file", regions_and_threads_are_read, damage_is_named_by_its_line,
           any_text_is_read_or_refused)
