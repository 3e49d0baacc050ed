#include "bench/workgroup.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>

static struct error err;
static struct workgroup group;
static struct strlist notes;
static struct topology *topology;

/* For copy: two streams of doubles, and a stride of 4. Socket 1 has the CPUs 8 to 15. */
static int parse(const char *text)
{
    if (!topology)
        topology = synthetic_topology("pack:2 [numa] l3:1 core:4 pu:2", &err);
    workgroup_clear(&group);
    strlist_clear(&notes);
    group = (struct workgroup){0};
    return workgroup_parse(&group, text, kernel_find("copy"), topology, &notes, &err);
}

static void expect_cpus(const char *text, const char *expected)
{
    ck_assert_int_eq(parse(text), 0);
    char *cpus = cpulist_join(&group.cpus, ",");
    ck_assert_str_eq(cpus, expected);
    free(cpus);
}

START_TEST(threads_follow_chunk_and_stride)
{
    expect_cpus("S1:1MB", "8,9,10,11,12,13,14,15");
    expect_cpus("S1:1MB:3", "8,9,10");
    expect_cpus("S1:1MB:4:1:2", "8,10,12,14");
    expect_cpus("N:1MB:4:2:8", "0,1,8,9");
    expect_cpus("S0:1MB:3:1:4", "0,4,0");
}
END_TEST

START_TEST(the_size_covers_all_streams_and_threads)
{
    static const struct {
        const char *text;
        size_t elements;
    } cases[] = {{"N:100kB:1", 6248}, {"N:1KB:2", 28},        {"N:1.5kb:1", 92},
                 {"N:1MiB:4", 16384}, {"N:2GB:1", 125000000}, {"M0:33554432B:8", 262144}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ck_assert_int_eq(parse(cases[i].text), 0);
        ck_assert_uint_eq(group.elements, cases[i].elements);
    }
    ck_assert_uint_eq(notes.count, 0);
    ck_assert_int_eq(parse("N:100B:1"), 0);
    ck_assert_ptr_nonnull(strstr(notes.items[0], "using 64 of 100 bytes"));
}
END_TEST

START_TEST(streams_are_placed)
{
    ck_assert_int_eq(parse("S0:1MB:1-1:M1:64,0:S0"), 0);
    ck_assert_str_eq(group.streams[0].domain->tag, "S0");
    ck_assert_str_eq(group.streams[1].domain->tag, "M1");
    ck_assert_uint_eq(group.streams[1].offset, 64);
}
END_TEST

START_TEST(mistakes_are_named)
{
    static const char *const cases[][2] = {
        {"", "expected DOMAIN:SIZE"},
        {"N:1MB:2:1", "expected DOMAIN:SIZE"},
        {"S2:1MB", "no domain 'S2'"},
        {"N:100", "not a size"},
        {"N:MB", "not a size"},
        {"N:99999999TB", "larger than any memory"},
        {"N:1MB:0", "threads"},
        {"N:0kB:2", "at least 128 bytes"},
        {"N:1MB-2:S0", "stream of copy"},
        {"N:1MB-0", "STREAM:DOMAIN"},
        {"N:1MB-0:S0,0:S1", "placed twice"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ck_assert_int_eq(parse(cases[i][0]), -1);
        ck_assert_msg(strstr(err.message, cases[i][1]), "%s: %s", cases[i][0], err.message);
    }
}
END_TEST

START_TEST(any_text_gives_a_usable_group_or_a_message)
{
    uint64_t seed = 7;
    for (int i = 0; i < 3000; i++) {
        char text[64] = "S0:100kB:4:1:2-0:S0:8,1:M1";
        unit_mutate(&seed, text, sizeof text);
        if (parse(text) < 0)
            ck_assert_ptr_nonnull(strstr(err.message, "work group"));
        else
            ck_assert(group.cpus.count > 0 && group.elements > 0 && group.elements % 4 == 0);
    }
}
END_TEST

UNIT_SUITE("workgroup", threads_follow_chunk_and_stride, the_size_covers_all_streams_and_threads,
           streams_are_placed, mistakes_are_named, any_text_gives_a_usable_group_or_a_message)
