#include "bench/levels.h"
#include "bench/validate/expectation.h"
#include "tests/support/unit.h"

static const struct result_event events[] = {{"CPU_CYCLES", "PMC0", .role = ROLE_CYCLES}};
static const struct result_metric evictions[] = {
    {"Evicted", "PMC0", .meaning = {.role = ROLE_VOLUME, .subject = OF_L3, .flow = FLOW_OUT}}};
static const struct result_group plain = {"G"}, full = {"G", events, 1, evictions, 1};

/* In two seconds and 600 cycles. A tolerance of 0 stands for no expectation. */
static void expect(const char *name, const struct result_group *group, const char *kernel,
                   int level, double value, double tolerance)
{
    struct workload workload = {kernel_find(kernel), level};
    struct known_run run = {.work = {.flops = 8e6, .instructions = 300, .branches = 30}, 2, 600};
    run.work.loaded_bytes = 4e9;
    run.work.stored_bytes = workload.kernel->stores * 4e9;
    struct meaning meaning = meaning_of_metric(name, NULL);
    struct expectation expected = expectation_of(&meaning, group, &workload, &run);
    ck_assert_msg(expected.tolerance == tolerance, "%s on %s", name, kernel);
    if (tolerance)
        ck_assert_double_eq_tol(expected.value, value, 1e-9);
}

START_TEST(instructions_and_branches)
{
    expect("INSTR_RETIRED_ANY", &plain, "stream", 1, 300, 0.01);
    expect("Instructions", &plain, "stream", 1, 300, 0.01);
    expect("Retired instructions", &plain, "stream", 1, 300, 0.01);
    expect("Branches retired", &plain, "stream", 1, 30, 0.01);
    expect("INST_RETIRED_PREC_DIST", &plain, "stream", 1, 0, 0);
    expect("Branch rate", &plain, "stream", 1, 0.1, 0.01);
    expect("Instructions per branch", &plain, "stream", 1, 10, 0.01);
    expect("CPI", &full, "stream", 1, 2, 0.01);
    expect("CPI", &plain, "stream", 1, 0, 0);
    expect("Branch misprediction rate", &plain, "stream", 1, 0, 0);
}
END_TEST

START_TEST(flops_by_precision_and_width)
{
    expect("DP [MFLOP/s]", &plain, "peakflops_fma", 1, 4, 0.01);
    expect("DP [MFLOP/s]", &plain, "peakflops_sp", 1, 0, 0);
    expect("SP [MFLOP/s]", &plain, "peakflops_sp", 1, 4, 0.01);
    expect("FP rate [MFLOP/s]", &plain, "peakflops_sp", 1, 4, 0.01);
    expect("AVX DP [MFLOP/s]", &plain, "peakflops", 1, 0, 0);
#ifdef __x86_64__
    expect("AVX DP [MFLOP/s]", &plain, "peakflops_avx512", 1, 4, 0.01);
    expect("AVX512 DP [MFLOP/s]", &plain, "peakflops_avx", 1, 0, 0);
    expect("AVX512 SP [MFLOP/s]", &plain, "peakflops_sp_avx512_fma", 1, 4, 0.01);
#endif
}
END_TEST

START_TEST(traffic_by_level_and_direction)
{
    expect("L2D load bandwidth [MBytes/s]", &plain, "load", 2, 2000, 0.1);
    expect("L2D load bandwidth [MBytes/s]", &plain, "load", 3, 0, 0);
    expect("L2D evict data volume [GBytes]", &plain, "update", 2, 4, 0.1);
    expect("L2D evict data volume [GBytes]", &plain, "load", 2, 0, 0);
    expect("L3 data volume [GBytes]", &plain, "load", 3, 4, 0.1);
    expect("L3 data volume [GBytes]", &plain, "update", 3, 0, 0);
    expect("L3 data volume [GBytes]", &full, "load", 3, 0, 0);
    expect("L3 data volume [GBytes]", &full, "update", 3, 8, 0.1);
    expect("Memory bandwidth [MBytes/s]", &plain, "load", LEVEL_MEMORY, 2000, 0.1);
    expect("Memory bandwidth [MBytes/s]", &plain, "update", LEVEL_MEMORY, 4000, 0.1);
    expect("Memory bandwidth [GBytes/s]", &plain, "load", LEVEL_MEMORY, 2, 0.1);
    expect("Memory write data volume [GBytes]", &plain, "update", LEVEL_MEMORY, 4, 0.1);
}
END_TEST

UNIT_SUITE("expectation", instructions_and_branches, flops_by_precision_and_width,
           traffic_by_level_and_direction)
