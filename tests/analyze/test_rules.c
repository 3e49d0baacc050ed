/* The rules that need hardware counters, on figures that are typical of known kernels. */
#include "findings/verdict.h"
#include "tests/support/unit.h"

#include <string.h>

/* One thread that computes for a second, at 2.5 GHz. */
static struct findings counted(double instructions, double cache_misses, double branch_misses,
                               double back_end)
{
    struct findings findings = {.survey = {.ranks = 1,
                                           .threads = 1,
                                           .elapsed = 1,
                                           .uses[USE_COMPUTE] = 1,
                                           .busy = 1,
                                           .busiest = 1},
                                .counted = {.ranks = 1, .hosts.count = 1}};
    for (size_t i = 0; i < COUNTED_KIND_COUNT; i++)
        findings.counted.sums[i] = NAN;
    findings.counted.sums[COUNTED_CYCLES] = 2.5e9;
    findings.counted.sums[COUNTED_INSTRUCTIONS] = instructions;
    findings.counted.sums[COUNTED_CACHE_MISSES] = cache_misses;
    findings.counted.sums[COUNTED_BRANCH_MISSES] = branch_misses;
    findings.counted.sums[COUNTED_BACK_END] = back_end;
    return findings;
}

static struct verdict verdict;

/* The key of the only finding, or "". A ceiling of 0 is none. */
static const char *judge(struct findings findings, double ceiling)
{
    struct result_ceiling ceilings[] = {{.bandwidth = true, .rate = 100e9},
                                        {.bandwidth = true, .rate = ceiling}};
    struct result result = {.ceilings = ceilings, .ceiling_count = ceiling ? 2 : 0};
    verdict_reach(&verdict, &findings, &result, &(struct waits){0});
    ck_assert_uint_le(verdict.count, 1);
    return verdict.count ? finding_key(verdict.items->kind) : "";
}

START_TEST(a_stream_from_memory_is_bound_by_it)
{
    ck_assert_str_eq(judge(counted(1.5e9, 12e9 / 64, 0, 0.8), 0), "memory-bound");
    ck_assert_double_eq_tol(verdict.items->lost, 0.8, 1e-9);
    ck_assert_str_eq(judge(counted(1.5e9, 12e9 / 64, 0, NAN), 0), "memory-bound");
    /* The same traffic, hidden behind arithmetic; and stalls without traffic, as of divides. */
    ck_assert_str_eq(judge(counted(7e9, 12e9 / 64, 0, 0.2), 0), "");
    ck_assert_str_eq(judge(counted(1e9, 1e4, 0, 0.8), 0), "");
}

START_TEST(a_slow_stream_is_judged_by_the_ceiling)
{
    ck_assert_str_eq(judge(counted(1e9, 2e9 / 64, 0, 0.8), 0), "");
    ck_assert_str_eq(judge(counted(1e9, 2e9 / 64, 0, 0.8), 2.5e9), "memory-bound");
    ck_assert_ptr_nonnull(strstr(verdict.items->evidence, "80% of what the machine can"));
    ck_assert_str_eq(judge(counted(1e9, 2e9 / 64, 0, 0.8), 10e9), "");
}

START_TEST(the_traffic_of_other_programs_is_not_ours)
{
    struct findings findings = counted(1e9, 1e4, 0, 0.8);
    findings.counted.sums[COUNTED_BANDWIDTH] = 50e9;
    ck_assert_str_eq(judge(findings, 60e9), "");
}

START_TEST(a_chase_of_pointers_is_bound_by_latency)
{
    ck_assert_str_eq(judge(counted(5e7, 1 / 90e-9, 0, 0.97), 0), "latency-bound");
    ck_assert_str_eq(judge(counted(5e7, 1 / 90e-9, 0, NAN), 20e9), "latency-bound");
    ck_assert_str_eq(judge(counted(2e9, 1 / 900e-9, 0, 0.5), 0), "");
}

START_TEST(random_branches_are_found_and_ordinary_ones_are_not)
{
    ck_assert_str_eq(judge(counted(1.5e9, 0, 1e8, 0.1), 0), "branch-misses");
    ck_assert_str_eq(judge(counted(4e9, 0, 2e7, 0.1), 0), "");
}

/* The guesses take 72% of the cycles, and the instructions 20%. */
START_TEST(without_top_down_shares_wrong_guesses_are_not_also_stalls)
{
    ck_assert_str_eq(judge(counted(1e9, 12e9 / 64, 1e8, NAN), 0), "branch-misses");
    ck_assert_str_eq(judge(counted(1e9, 12e9 / 64, NAN, NAN), 0), "memory-bound");
}

START_TEST(nothing_follows_from_counts_that_are_absent)
{
    ck_assert_str_eq(judge(counted(NAN, NAN, NAN, NAN), 10e9), "");
    ck_assert_str_eq(judge(counted(1e8, NAN, NAN, 0.9), 10e9), "");
}

UNIT_SUITE("rules", a_stream_from_memory_is_bound_by_it, a_slow_stream_is_judged_by_the_ceiling,
           the_traffic_of_other_programs_is_not_ours, a_chase_of_pointers_is_bound_by_latency,
           random_branches_are_found_and_ordinary_ones_are_not,
           without_top_down_shares_wrong_guesses_are_not_also_stalls,
           nothing_follows_from_counts_that_are_absent)
