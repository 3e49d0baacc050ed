/*
 * Takes every FLOP and byte metric of every group of every architecture apart, one event at a time.
 * What one count stands for is stated here a second time, from the vendors' definitions.
 */
#include "base/array.h"
#include "base/sysfs.h"
#include "tests/events/resolve.h"
#include "tests/support/unit.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SECONDS 4.0

/* The first rule that matches holds. The patterns are ksh's, as fnmatch() has them. */
struct rule {
    const char *architecture, *metric, *event; /* the event is NAME:COUNTER */
    double weight;
};

/* Intel counts instructions, and a fused multiply-add twice: the weight is vector over element. */
static const struct rule FLOP_RULES[] = {
    {"*", "128B*", "!(*_128B_*)", 0},
    {"*", "256B*", "!(*_256B_*)", 0},
    {"*", "512B*", "!(*_512B_*)", 0},
    {"*", "AVX512*", "*_@(SCALAR|128B|256B)_*", 0},
    {"*", "@(AVX|Packed)*", "*_@(SCALAR|128B)_*", 0},
    /* With E-cores that count operations, the total is one event: see test_hybrid.c. */
    {"@(MTL|LNL|ARL|PTL)", "[DS]P*", "FP_ARITH_*", 0},
    {"@(MTL|LNL|ARL|PTL)", "DP*", "FLOPS_RETIRED_DOUBLE:*", 1},
    {"@(MTL|LNL|ARL|PTL)", "SP*", "FLOPS_RETIRED_SINGLE:*", 1},
    {"@(SRF|CWF)", "DP*", "FP_FLOPS_RETIRED_FP64:*", 1},
    {"@(SRF|CWF)", "SP*", "FP_FLOPS_RETIRED_FP32:*", 1},
    {"*", "*DP*", "FP_ARITH_*_SCALAR_DOUBLE:*", 1},
    {"*", "*DP*", "FP_ARITH_*_128B_PACKED_DOUBLE:*", 128.0 / 64},
    {"*", "*DP*", "FP_ARITH_*_256B_PACKED_DOUBLE:*", 256.0 / 64},
    {"*", "*DP*", "FP_ARITH_*_512B_PACKED_DOUBLE:*", 512.0 / 64},
    {"*", "*SP*", "FP_ARITH_*_SCALAR_SINGLE:*", 1},
    {"*", "*SP*", "FP_ARITH_*_128B_PACKED_SINGLE:*", 128.0 / 32},
    {"*", "*SP*", "FP_ARITH_*_256B_PACKED_SINGLE:*", 256.0 / 32},
    {"*", "*SP*", "FP_ARITH_*_512B_PACKED_SINGLE:*", 512.0 / 32},
    {"*", "*HP*", "FP_ARITH_*_SCALAR_HALF:*", 1},
    {"*", "*HP*", "FP_ARITH_*_128B_PACKED_HALF:*", 128.0 / 16},
    {"*", "*HP*", "FP_ARITH_*_256B_PACKED_HALF:*", 256.0 / 16},
    {"*", "*HP*", "FP_ARITH_*_512B_PACKED_HALF:*", 512.0 / 16},
    {"haswellEP", "*DP*", "AVX_INSTS_CALC:*", 256.0 / 64},
    {"haswellEP", "*SP*", "AVX_INSTS_CALC:*", 256.0 / 32},
    /* AMD and Arm count operations. Arm's SVE event does so for 128 bits; V1 has 256, A64FX 512. */
    {"zen", "DP*", "RETIRED_SSE_AVX_FLOPS_DOUBLE_ALL:*", 1},
    {"zen", "SP*", "RETIRED_SSE_AVX_FLOPS_SINGLE_ALL:*", 1},
    {"zen[234]*", "*", "RETIRED_SSE_AVX_FLOPS_ALL:*", 1},
    {"zen5", "DP*", "RETIRED_SSE_AVX_FLOPS_ALL_DP_*", 1},
    {"zen5", "SP*", "RETIRED_SSE_AVX_FLOPS_ALL_SP_*", 1},
    {"zen5", "BF16*", "RETIRED_SSE_AVX_FLOPS_ALL_BF16:*", 1},
    {"*", "!(SVE*)", "FP_FIXED_OPS_SPEC:*", 1},
    {"arm8_v1", "!(Scalar*)", "FP_SCALE_OPS_SPEC:*", 256.0 / 128},
    {"@(nvidia_grace|arm8_[nv][23]*)", "!(Scalar*)", "FP_SCALE_OPS_SPEC:*", 1},
    {"arm64fx", "DP*", "FP_DP_FIXED_OPS_SPEC:*", 1},
    {"arm64fx", "DP*", "FP_DP_SCALE_OPS_SPEC:*", 512.0 / 128},
    {"arm64fx", "SP*", "FP_SP_FIXED_OPS_SPEC:*", 1},
    {"arm64fx", "SP*", "FP_SP_SCALE_OPS_SPEC:*", 512.0 / 128},
    {"arm64fx", "HP*", "FP_HP_FIXED_OPS_SPEC:*", 1},
    {"arm64fx", "HP*", "FP_HP_SCALE_OPS_SPEC:*", 512.0 / 128},
    {0},
};

static const struct rule BYTE_RULES[] = {
    /* A64FX has lines of 256 bytes, and its L2 is the last level. Two events correct refills. */
    {"arm64fx", "Memory !(write*)", "L2D_CACHE_REFILL:*", 256},
    {"arm64fx", "Memory !(write*)", "@(L2D_SWAP_DM|L2D_CACHE_MIBMCH_PRF):*", -256},
    {"arm64fx", "Memory !(read*)", "L2D_CACHE_WB:*", 256},
    {"arm64fx", "@(L2D load|L2 [bd])*", "L1D_CACHE_REFILL:*", 256},
    {"arm64fx", "@(L2D evict|L2 [bd])*", "L1D_CACHE_WB:*", 256},
    {"arm64fx", "@(L2I load|L2 [bd])*", "L1I_CACHE_REFILL:*", 256},
    /* Memory */
    {"*", "@(Memory|DDR|HBM|PMM) write*", "@(*_RD*|*_READ*)", 0},
    {"*", "@(Memory|DDR|HBM|PMM) read*", "*_WR*", 0},
    {"*", "@(Memory|HBM)*", "CAS_COUNT_*:HBM*", 32},
    {"*", "@(Memory|DDR)*", "CAS_COUNT_*:MBOX*", 64},
    {"*", "Memory*", "@(DRAM_READS|DRAM_WRITES|DDR_*_BYTES|CAS_CMD_RD|CAS_CMD_WR):*", 64},
    {"*", "*channels 0-3*", "DRAM_CHANNEL_[4-7]:*", 0},
    {"*", "*channels 4-7*", "DRAM_CHANNEL_[0-3]:*", 0},
    {"*", "Memory*", "DRAM_CHANNEL_?:*", 64},
    {"*", "Memory*", "CMEM_RD_DATA:*", 32},
    {"*", "Memory*", "CMEM_WR_TOTAL_BYTES:*", 1},
    {"*", "Memory read*", "LL_CACHE_MISS_RD:*", 64},
    {"*", "PMM*", "PMM_CMD1_??:*", 64},
    {"*", "SpecI2M*", "TOR_INSERTS_IA_SPECITOM:*", 64},
    {"*", "Memory !(write*)", "@(IMC_READS_NORMAL|BYPASS_IMC_TAKEN):*", 64},
    {"*", "Memory*", "IMC_WRITES_ALL:*", 64},
    {"*", "Local DRAM*", "*_LOCAL_DRAM:*", 64},
    {"*", "Remote DRAM*", "*_REMOTE_DRAM:*", 64},
    {"*", "@(Local|Total) [bd]*", "*_LOCAL_ALL:*", 64},
    {"*", "@(Remote|Total) [bd]*", "*_REMOTE_ALL:*", 64},
    {"*", "@(System to L3|L3 to/from system)*", "LLC_LOOKUP_DATA_READ_MISS:*", 64},
    {"*", "L3 to?(/from) system*", "LLC_VICTIMS_M_STATE:*", 64},
    /* Links */
    {"*", "@(Received|Total)*", "RXL_FLITS_ALL_DATA:*", 64.0 / 9},
    {"*", "@(Sent|Total)*", "TXL_FLITS_ALL_DATA:*", 64.0 / 9},
    {"*", "QPI*", "TXL_FLITS_G0_DATA:*", 8},
    {"*", "QPI link*", "TXL_FLITS_G0_NON_DATA:*", 8},
    {"*", "Ring*", "RING_BL_USED_ANY:*", 32},
    {"*", "Local modified*", "*_XSNP_HITM:*", 64},
    {"*", "Remote modified*", "*_REMOTE_HITM:*", 64},
    /* Between L1 and L2 */
    {"*", "@(L2D load|L2 load|L2 to L1|L1D<-L2|L2 [bd]|L1<->L2|L1 to/from)*",
     "@(L1D_REPLACEMENT|L1D_L1_REPLACEMENT|L1D_CACHE_REFILL):*", 64},
    {"*", "@(L2D evict|L2 evict|L1 to L2|L1D->L2|L2 [bd]|L1<->L2|L1 to/from)*",
     "@(L1D_M_EVICT|L2_TRANS_L1D_WB|L1D_CACHE_WB):*", 64},
    {"*", "@(L2I load|L1I<-L2|L2 [bd]|L1<->L2)*",
     "@(ICACHE_MISSES|ICACHE_64B_IFTAG_MISS|L2_RQSTS_ALL_CODE_RD|L1I_CACHE_REFILL):*", 64},
    {"*", "L2D load*", "REQUESTS_TO_L2_GRP1_DATA_CACHE:*", 64},
    {"*", "L2 [bd]*", "REQUESTS_TO_L2_GRP1_ALL_NO_PF:*", 64},
    {"*", "Prefetch*", "L2_PF_HIT_IN_L2*", 64},
    /* Beyond L2. Skylake's servers split the lines that leave L2 in another way than later ones. */
    {"*", "@(L3 load|L3 read|L3 to L2|L2D<-L3|L3 [bd]|L2<->L3|L2 to/from)*",
     "@(L2_LINES_IN_@(ALL|[MESF])|L2D_CACHE_REFILL):*", 64},
    {"*", "@(L3 evict|L3 write|L2 to L3|L2D->L3|L3 [bd]|L2<->L3|L2 to/from)*",
     "@(L2_LINES_OUT_NON_SILENT|L2D_CACHE_WB):*", 64},
    {"*", "L3\\|MEM*", "L2_TRANS_L2_WB:*", 64},
    {"@(ICX|SPR|EMR|GNR)", "*", "L2_TRANS_L2_WB:*", 0},
    {"*", "@(L2 to L3|L2 to/from)*", "L2_TRANS_L2_WB:*", 64},
    {"@(skylakeX|CLX)", "L3 evict*", "IDI_MISC_WB_UPGRADE:*", 64},
    {"@(skylakeX|CLX)", "L3 evict*", "L2_TRANS_L2_WB:*", 0},
    {"*", "@(L3 evict|L3 [bd])*", "L2_TRANS_L2_WB:*", 64},
    {"*", "Dropped*", "@(IDI_MISC_WB_DOWNGRADE|L2_LINES_OUT_SILENT):*", 64},
    {"*", "L3 access*", "L3_ACCESS:*", 64},
    {"*", "L3 [bd]*", "@(L2_CACHE_MISS_AFTER_L1_MISS|L2_PF_HIT_IN_L3*|L2_PF_MISS_IN_L3*):*", 64},
    {0},
};

static const struct unit {
    const char *metric;
    const struct rule *rules;
    double size; /* in operations or bytes, over the run */
} UNITS[] = {
    {"*\\[MFLOP/s\\]", FLOP_RULES, 1e6 * SECONDS},
    {"*\\[MByte?(s)/s\\]", BYTE_RULES, 1e6 * SECONDS},
    {"*\\[GByte?(s)\\]", BYTE_RULES, 1e9},
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static double expected_weight(const struct rule *rule, const char *architecture, const char *metric,
                              const struct event *event)
{
    char name[128];
    snprintf(name, sizeof name, "%s:%s", event->name, event->counter);
    for (; rule->event; rule++)
        if (matches(rule->architecture, architecture) && matches(rule->metric, metric) &&
            matches(rule->event, name))
            return rule->weight;
    return 0;
}

static void check_metric(const char *architecture, const struct event_set *set,
                         const struct event_metric *metric, const struct unit *unit)
{
    long double counts[EVENT_SET_MAX_EVENTS] = {0};
    double total = 0;
    if (matches("arm8_*", architecture) && matches("Memory [wbd]*", metric->name)) {
        ck_assert(isnan(evaluate(set, metric->formula, counts, SECONDS)));
        return;
    }
    for (size_t i = 0; i < set->event_count; i++) {
        counts[i] = 1;
        double weight = unit->size * evaluate(set, metric->formula, counts, SECONDS);
        double expected = expected_weight(unit->rules, architecture, metric->name, &set->events[i]);
        counts[i] = 0;
        total += fabs(weight);
        if (!(fabs(weight - expected) < 1e-9))
            ck_abort_msg("%s %s, %s: one %s is %g, not %g", architecture, set->name, metric->name,
                         set->events[i].name, weight, expected);
    }
    ck_assert_msg(total > 0, "%s %s: %s counts nothing", architecture, set->name, metric->name);
}

static size_t check_group(const char *architecture, const char *argument)
{
    struct event_set *set = resolve_on_paper(architecture, argument);
    size_t checked = 0;
    for (size_t i = 0; i < set->metric_count; i++) {
        const char *name = set->metrics[i].name;
        size_t before = checked;
        for (const struct unit *unit = UNITS; unit < UNITS + ARRAY_LENGTH(UNITS); unit++) {
            if (matches(unit->metric, name)) {
                check_metric(architecture, set, &set->metrics[i], unit);
                checked++;
            }
        }
        if (checked == before && matches("*@(FLOP|Byte)*", name))
            ck_assert_str_eq(name, "Operational intensity [FLOP/Byte]");
    }
    event_set_free(set);
    return checked;
}

START_TEST(each_count_has_its_weight)
{
    struct strlist architectures = {0};
    size_t checked = 0;
    unsetenv("CORESCOPE_SYSROOT");
    sysfs_list(&architectures, "%s", installed_data("perfgroups"));
    for (size_t i = 0; i < architectures.count; i++) {
        struct event_target target = target_of(architectures.items[i], true);
        struct strlist groups = {0};
        struct error err;
        ck_assert_int_eq(event_set_list_groups(&target, &groups, &err), 0);
        for (size_t j = 0; j < groups.count; j++)
            checked += check_group(target.architecture, groups.items[j]);
        strlist_clear(&groups);
    }
    ck_assert_uint_gt(checked, 1000);
    strlist_clear(&architectures);
}
END_TEST

UNIT_SUITE("weights", each_count_has_its_weight)
