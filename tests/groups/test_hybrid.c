/* The FLOP rate on each kind of core of a made-up hybrid processor, from its raw counts. */
#include "base/array.h"
#include "tests/events/resolve.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/*
 * Each core does 1 scalar, 10 128-bit and 100 256-bit fused multiply-adds in double precision, and
 * three times as many in single. By Intel's definitions, a P-core's FP_ARITH_INST_RETIRED counts
 * each twice. An E-core's FP_INST_RETIRED has the same code with other masks, and counts
 * instructions, while its FP_FLOPS_RETIRED counts the operations.
 */
enum { DP_FLOPS = 2 * (1 + 10 * 2 + 100 * 4), SP_FLOPS = 2 * (3 + 30 * 4 + 300 * 8) };
static const struct raw_count {
    uint64_t config;
    double p_core, e_core;
} RAW_COUNTS[] = {
    {0x01c7, 2, 3},     {0x02c7, 6, 1},     {0x04c7, 20, 30},      {0x08c7, 60, 10},
    {0x10c7, 200, 300}, {0x20c7, 600, 100}, {0x01c8, 0, DP_FLOPS}, {0x02c8, 0, SP_FLOPS},
};

static void add_core(const char *machine, const char *pmu, const char *type, const char *cpus)
{
    const char *const files[][2] = {{"type", type},
                                    {"cpus", cpus},
                                    {"format/event", "config:0-7"},
                                    {"format/umask", "config:8-15"}};
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        char path[256];
        snprintf(path, sizeof path, "%s/sys/bus/event_source/devices/%s/%s", machine, pmu,
                 files[i][0]);
        unit_file(path, files[i][1]);
    }
    setenv("CORESCOPE_SYSROOT", unit_path(machine), 1);
}

/* CPU 0 is a P-core. The count is NAN if no encoding serves the CPU. */
static long double count_on(int cpu, const struct event *event)
{
    long double count = 0;
    bool served = false;
    for (size_t i = 0; i < event->encoding_count; i++) {
        const struct event_encoding *encoding = &event->encodings[i];
        if (!encoding_has_cpu(encoding, cpu))
            continue;
        served = true;
        for (const struct raw_count *raw = RAW_COUNTS; raw < RAW_COUNTS + ARRAY_LENGTH(RAW_COUNTS);
             raw++)
            if (raw->config == encoding->config)
                count += encoding->scale * (cpu == 0 ? raw->p_core : raw->e_core);
    }
    return served ? count : NAN;
}

/* Over a microsecond, so that MFLOP/s are operations. */
static double metric_on(int cpu, const char *architecture, const char *group, const char *metric)
{
    struct event_set *set = resolve_here(architecture, group);
    long double counts[EVENT_SET_MAX_EVENTS];
    for (size_t i = 0; i < set->event_count; i++)
        counts[i] = count_on(cpu, &set->events[i]);
    double value = evaluate(set, formula_of(set, metric), counts, 1e-6);
    event_set_free(set);
    return value;
}

static void check_totals(int cpu, const char *architecture)
{
    ck_assert_double_eq_tol(metric_on(cpu, architecture, "FLOPS_DP", "DP [MFLOP/s]"), DP_FLOPS,
                            1e-6);
    ck_assert_double_eq_tol(metric_on(cpu, architecture, "MEM_SP", "SP [MFLOP/s]"), SP_FLOPS, 1e-6);
}

START_TEST(the_same_work_has_the_same_flops_on_each_kind_of_core)
{
    static const char *const architectures[] = {"MTL", "LNL", "ARL", "PTL"};
    add_core("flops", "cpu_core", "4", "0");
    add_core("flops", "cpu_atom", "10", "1");
    for (size_t i = 0; i < ARRAY_LENGTH(architectures); i++) {
        check_totals(0, architectures[i]);
        check_totals(1, architectures[i]);
        ck_assert(isnan(metric_on(1, architectures[i], "FLOPS_DP", "AVX DP [MFLOP/s]")));

        struct event_set *set = resolve_here(architectures[i], "PAPI_FP_OPS");
        for (int cpu = 0; cpu < 2; cpu++)
            ck_assert_double_eq((double)count_on(cpu, set->events), DP_FLOPS + SP_FLOPS);
        event_set_free(set);
    }
    check_totals(0, "ADL");
    ck_assert(isnan(metric_on(1, "ADL", "FLOPS_DP", "DP [MFLOP/s]")));

    add_core("flops", "cpu_lowpower", "11", "2");
    check_totals(2, "ARL");
}
END_TEST

START_TEST(flops_need_no_e_cores)
{
    add_core("p-cores-only", "cpu", "4", "0");
    check_totals(0, "MTL");
}
END_TEST

UNIT_SUITE("hybrid", the_same_work_has_the_same_flops_on_each_kind_of_core, flops_need_no_e_cores)
