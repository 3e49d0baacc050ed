/* Resolves events against made-up sysfs trees, whose fields are those of the kernel's drivers. */
#include "base/array.h"
#include "perfctr/events/listing.h"
#include "tests/events/resolve.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INTEL_FIELDS                                                                               \
    "format/event=config:0-7 format/umask=config:8-15 format/edge=config:18 "                      \
    "format/inv=config:23 format/cmask=config:24-31 format/offcore_rsp=config1:0-63 "
#define TOPDOWN_EVENTS "events/slots=event=0x00,umask=0x4 "
#define AMD_FIELDS "format/event=config:0-7,32-35 format/umask=config:8-15 "
#define MIB_A_LINE "6.103515625e-5"

static const char *machine;

static void start_machine(const char *name)
{
    machine = name;
    setenv("CORESCOPE_SYSROOT", unit_path(name), 1);
}

/* `files` is a list of PATH=CONTENT. */
static void add_pmu(const char *name, const char *files)
{
    struct strlist list = {0};
    strlist_split(&list, files, " ");
    for (size_t i = 0; i < list.count; i++) {
        char path[256], *content = list.items[i];
        snprintf(path, sizeof path, "%s/sys/bus/event_source/devices/%s/%s", machine, name,
                 strsep(&content, "="));
        unit_file(path, content);
    }
    strlist_clear(&list);
}

static void add_units(const char *family, int first, int end, const char *files)
{
    for (int unit = first; unit < end; unit++) {
        char name[64], type[16];
        snprintf(name, sizeof name, "%s_%d", family, unit);
        snprintf(type, sizeof type, "type=%d", 100 + unit);
        add_pmu(name, type);
        add_pmu(name, files);
    }
}

static void start_xeon(const char *name, int channels)
{
    start_machine(name);
    add_pmu("cpu", "type=4 " INTEL_FIELDS TOPDOWN_EVENTS);
    add_units("uncore_imc", 0, channels,
              "cpumask=0,36 " INTEL_FIELDS "events/cas_count_read=event=0x04,umask=0x0f "
              "events/cas_count_read.unit=MiB events/cas_count_read.scale=" MIB_A_LINE);
}

static const struct event *event_on(const struct event_set *set, const char *counter)
{
    for (size_t i = 0; i < set->event_count; i++)
        if (strcmp(set->events[i].counter, counter) == 0)
            return &set->events[i];
    ck_abort_msg("%s has no counter %s", set->name, counter);
    return set->events;
}

static const struct event_encoding *only_encoding(const struct event *event)
{
    ck_assert_msg(event->encoding_count == 1, "%s has %zu encodings: %s", event->name,
                  event->encoding_count, event->reason);
    return event->encodings;
}

/* The metric if every event that can be counted counts a million in a second. */
static double metric_of_millions(const struct event_set *set, const char *metric)
{
    long double counts[EVENT_SET_MAX_EVENTS];
    for (size_t i = 0; i < set->event_count; i++)
        counts[i] = set->events[i].status == EVENT_OK ? 1e6 : NAN;
    return evaluate(set, formula_of(set, metric), counts, 1);
}

static void assert_note(const struct event_set *set, const char *part)
{
    ck_assert_uint_eq(set->notes.count, 1);
    ck_assert_msg(strstr(set->notes.items[0], part), "%s", set->notes.items[0]);
}

START_TEST(sets_the_filters_without_which_a_cache_counts_nothing)
{
    /* config1 holds both filter registers of a CHA. The first two values are Intel's metrics'. */
    static const struct {
        const char *text;
        uint64_t config, config1;
    } cases[] = {
        {"UNC_CHA_TOR_INSERTS.IA_MISS_DRD", 0x2135, 0x4043300000000},
        {"TOR_INSERTS_IA_MISS:CBOX0C0:OPCODE=0x200", 0x2135, 0x4003300000000},
        {"UNC_CHA_TOR_INSERTS.IA_MISS", 0x2135, 0x3b00000000},
        {"UNC_CHA_LLC_LOOKUP.WRITE", 0x0534, 0xf1 << 17},
        {"LLC_LOOKUP_WRITE:CBOX0C0:STATE=0x1", 0x0534, 1 << 17},
    };
    start_xeon("filters", 0);
    add_units("uncore_cha", 0, 1,
              "cpumask=0 " INTEL_FIELDS "format/filter_state=config1:17-26 "
              "format/filter_rem=config1:32 format/filter_loc=config1:33 "
              "format/filter_all_op=config1:35 format/filter_nm=config1:36 "
              "format/filter_not_nm=config1:37 format/filter_opc0=config1:41-50");
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct event_set *set = resolve_here("skylakeX", cases[i].text);
        const struct event_encoding *encoding = only_encoding(set->events);
        ck_assert_msg(encoding->config == cases[i].config && encoding->config1 == cases[i].config1,
                      "%s", cases[i].text);
        ck_assert_int_eq(set->events->scope, EVENT_SOCKET);
        event_set_free(set);
    }
}
END_TEST

START_TEST(finds_the_units_of_a_kunpeng_by_their_pattern)
{
    start_machine("kunpeng");
    add_pmu("hisi_sccl1_ddrc0", "type=20 cpumask=0 format/event=config:0-4");
    add_pmu("hisi_sccl3_ddrc2", "type=21 cpumask=32 format/event=config:0-4");
    add_pmu("hisi_sccl3_hha0", "type=22 cpumask=32 format/event=config:0-7");
    struct event_set *set = resolve_here("kunpeng920", "flux_rcmd");
    ck_assert_uint_eq(set->events->encoding_count, 2);
    ck_assert_uint_eq(set->events->encodings[1].type, 21);
    ck_assert_uint_eq(set->events->encodings[1].config, 0x03);
    event_set_free(set);
}
END_TEST

START_TEST(programs_intel_cores)
{
    /* The configs follow the layout of IA32_PERFEVTSELx. */
    static const struct {
        const char *text;
        uint64_t config, config1;
        bool user, kernel;
    } cases[] = {
        {"FP_ARITH_INST_RETIRED_512B_PACKED_DOUBLE:PMC0", 0x40c7, 0, true},
        {"UOPS_ISSUED_STALL_CYCLES:PMC0", 0x0180010e, 0, true},
        {"UOPS_ISSUED_ANY:PMC0:EDGEDETECT", 0x0104010e, 0, true},
        {"UOPS_ISSUED_ANY:PMC0:threshold=10:Invert", 0x1080010e, 0, true},
        {"UOPS_ISSUED_ANY:PMC0:THRESHOLD=0x3:EDGEDETECT", 0x0304010e, 0, true},
        {"UOPS_ISSUED_ANY:PMC0:KERNEL", 0x010e, 0, true, true},
        {"uops_issued.any:c=10:k", 0x0a00010e, 0, false, true},
        {"GENERIC_EVENT:PMC0:CONFIG=0xC4:UMASK=0x20", 0x20c4, 0, true},
        {"OFFCORE_RESPONSE_0_OPTIONS:PMC0:MATCH0=0x180:MATCH1=0x3f", 0x01b7, 0x3f0180, true},
        {"cpu/event=0xd1,umask=0x20,name=misses/uk", 0x20d1, 0, true, true},
        {"r20d1", 0x20d1, 0, true},
        {"MEM_LOAD_RETIRED:L1_HIT", 0x01d1, 0, true},
        {"MEM_LOAD_RETIRED_L1_HIT:PMC3", 0x01d1, 0, true},
    };
    start_xeon("cores", 0);
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct event_set *set = resolve_here("ICX", cases[i].text);
        struct perf_event_attr attr = encoding_attr(only_encoding(&set->events[0]));
        ck_assert_msg(attr.type == PERF_TYPE_RAW && attr.config == cases[i].config &&
                          attr.config1 == cases[i].config1 && attr.exclude_user != cases[i].user &&
                          attr.exclude_kernel != cases[i].kernel,
                      "%s has config %llx", cases[i].text, attr.config);
        event_set_free(set);
    }
}
END_TEST

START_TEST(does_not_program_what_the_pmu_cannot_hold)
{
    struct event_target target = target_of("ICX", false);
    struct error err;
    start_xeon("narrow", 0);
    ck_assert_ptr_null(event_set_resolve(&target, "cpu/event=0x1c0/", &err));
    ck_assert_ptr_nonnull(strstr(err.message, "0x1c0 does not fit the field 'event'"));
    ck_assert_ptr_null(event_set_resolve(&target, "cpu/evnt=0xc0/", &err));
    ck_assert_ptr_nonnull(strstr(err.message, "no field 'evnt'"));

    struct event_set *set = resolve_here("ICX", "UOPS_ISSUED_ANY:PMC0:IN_TRANS,TEMP_CORE:TMP0");
    ck_assert_int_eq(set->events[0].status, EVENT_ABSENT);
    ck_assert_int_eq(set->events[1].status, EVENT_ABSENT);
    event_set_free(set);
}
END_TEST

START_TEST(gives_top_down_events_their_leader)
{
    start_xeon("topdown", 0);
    struct event_set *set = resolve_here("ICX", "topdown-retiring");
    ck_assert_uint_eq(set->event_count, 2);
    ck_assert_uint_eq(only_encoding(&set->events[0])->config, 0x8000);
    ck_assert(set->events[0].encodings->flags & ENCODING_TOPDOWN);
    ck_assert_uint_eq(only_encoding(&set->events[1])->config, 0x0400);
    ck_assert(set->events[1].encodings->flags & ENCODING_SLOTS);
    event_set_free(set);

    /* A guest's PMU has no slots, and would count something else for these codes. */
    start_machine("guest");
    add_pmu("cpu", "type=4 " INTEL_FIELDS);
    set = resolve_here("ICX", "TMA");
    ck_assert_int_eq(event_on(set, "TMA0")->status, EVENT_ABSENT);
    ck_assert_int_eq(event_on(set, "FIXC0")->status, EVENT_OK);
    event_set_free(set);
}
END_TEST

START_TEST(covers_as_many_channels_as_there_are)
{
    static const char *const names[] = {"two", "eight", "sixteen"};
    static const int channels[] = {2, 8, 16};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        start_xeon(names[i], channels[i]);
        struct event_set *set = resolve_here("SPR", "MEM");
        const struct event *event = event_on(set, "MBOX1C0");
        const struct event_encoding *encoding = only_encoding(event);
        ck_assert_int_eq(event->scope, EVENT_SOCKET);
        ck_assert_uint_eq(encoding->type, 101);
        ck_assert_uint_eq(encoding->config, 0x0f04); /* the kernel's alias wins */
        ck_assert_double_eq(encoding->scale, 1);     /* lines, not MiB */
        ck_assert(!encoding->exclude_kernel && !encoding->exclude_user);
        ck_assert(encoding_has_cpu(encoding, 36) && !encoding_has_cpu(encoding, 1));
        ck_assert_double_eq_tol(metric_of_millions(set, "Memory bandwidth [MBytes/s]"),
                                2 * 64 * channels[i], 1e-6);
        ck_assert_uint_eq(set->notes.count, 0);
        event_set_free(set);
    }
    struct event_set *set = resolve_here("SPR", "uncore_imc/cas_count_read/");
    ck_assert_uint_eq(set->events[0].encoding_count, 16);
    ck_assert_double_eq(set->events[0].encodings[0].scale, 64.0 / (1 << 20));
    event_set_free(set);
}
END_TEST

START_TEST(says_when_a_file_has_other_units_than_the_machine)
{
    static const char GROUP[] = "EVENTSET\nMBOX0C0 CAS_COUNT_RD\nMBOX1C0 CAS_COUNT_RD\n"
                                "MBOX2C0 CAS_COUNT_RD\nMETRICS\nAll MBOX0C0+MBOX1C0+MBOX2C0\n"
                                "Third MBOX2C0\n";
    start_xeon("fewer", 2);
    struct event_set *set = resolve_here("SPR", unit_file("READS.txt", GROUP));
    ck_assert_double_eq(metric_of_millions(set, "All"), 2e6);
    ck_assert(isnan(metric_of_millions(set, "Third")));
    assert_note(set, "add up the units that this machine has");
    event_set_free(set);

    start_xeon("more", 8);
    set = resolve_here("SPR", unit_path("READS.txt"));
    assert_note(set, "counts in 3 of the 8 units of MBOX");
    event_set_free(set);
}
END_TEST

START_TEST(numbers_the_channels_of_ice_lake_as_likwid_does)
{
    start_xeon("three-a-controller", 12);
    struct event_set *set = resolve_here("ICX", "CAS_COUNT_RD:MBOX2C0,CAS_COUNT_RD:MBOX7C0");
    ck_assert_str_eq(only_encoding(&set->events[0])->pmu, "uncore_imc_3");
    ck_assert_str_eq(only_encoding(&set->events[1])->pmu, "uncore_imc_10");
    event_set_free(set);

    start_xeon("two-a-controller", 8);
    set = resolve_here("ICX", "CAS_COUNT_RD:MBOX7C0");
    ck_assert_str_eq(only_encoding(&set->events[0])->pmu, "uncore_imc_7");
    event_set_free(set);
}
END_TEST

START_TEST(programs_both_kinds_of_core)
{
    start_machine("hybrid");
    add_pmu("cpu_atom", "type=10 cpus=16-23 " INTEL_FIELDS);
    add_pmu("cpu_core", "type=4 cpus=0-15 " INTEL_FIELDS TOPDOWN_EVENTS);
    struct event_set *set = resolve_here(
        "ADL", "cycles,DTLB_LOAD_MISSES_WALK_COMPLETED,FP_ARITH_INST_RETIRED_SCALAR_DOUBLE");
    const struct event *cycles = &set->events[0], *walks = &set->events[1];
    ck_assert_uint_eq(cycles->encoding_count, 2);
    ck_assert_uint_eq(cycles->encodings[0].type, PERF_TYPE_HARDWARE);
    ck_assert_uint_eq(cycles->encodings[0].config, UINT64_C(10) << 32);
    ck_assert_uint_eq(cycles->encodings[1].config, UINT64_C(4) << 32);
    ck_assert_uint_eq(walks->encoding_count, 2);
    ck_assert_uint_eq(walks->encodings[0].config, 0x0e08);
    ck_assert_uint_eq(walks->encodings[1].config, 0x0e12);
    const struct event_encoding *flops = only_encoding(&set->events[2]);
    ck_assert(encoding_has_cpu(flops, 15) && !encoding_has_cpu(flops, 16));
    assert_note(set, "only one of this processor's kinds of core");
    event_set_free(set);
}
END_TEST

START_TEST(programs_amd)
{
    start_machine("epyc");
    add_pmu("cpu", "type=4 " AMD_FIELDS);
    add_pmu("msr", "type=9 format/event=config:0-63 events/aperf=event=0x01 "
                   "events/mperf=event=0x02");
    add_units("amd_umc", 0, 4, "cpumask=0 format/event=config:0-7 format/rdwrmask=config:8-9");
    add_units("amd_umc", 4, 8, "cpumask=96 format/event=config:0-7 format/rdwrmask=config:8-9");

    struct event_set *set =
        resolve_here("zen4", "RETIRED_SSE_AVX_FLOPS_ALL:PMC0,MERGE:PMC1,IC_TAG_ANY:PMC2");
    ck_assert_uint_eq(set->event_count, 3);
    ck_assert_uint_eq(only_encoding(&set->events[0])->config, 0x1f03);
    ck_assert_int_eq(set->events[1].status, EVENT_PLACEHOLDER);
    ck_assert_uint_eq(only_encoding(&set->events[2])->config, 0x100001f8e);
    event_set_free(set);

    set = resolve_here("zen4", "MEM");
    const struct event *writes = event_on(set, "UMC3C1"), *aperf = event_on(set, "FIXC1");
    ck_assert_uint_eq(writes->encoding_count, 2); /* one for each socket */
    ck_assert_str_eq(writes->encodings[1].pmu, "amd_umc_7");
    ck_assert_uint_eq(writes->encodings[1].config, 0x20a);
    ck_assert_double_eq_tol(metric_of_millions(set, "Memory bandwidth [MBytes/s]"), 512, 1e-6);
    ck_assert(!only_encoding(aperf)->exclude_kernel); /* the msr PMU refuses that */
    ck_assert(aperf->has_alternative && aperf->alternative.config == 0x76);
    event_set_free(set);
}
END_TEST

START_TEST(counts_two_channels_on_a_ryzen)
{
    static const struct {
        const char *cpuinfo;
        int channels;
    } models[] = {
        {"model name\t: AMD Ryzen 7 5800X 8-Core Processor\n", 2},
        {"model name\t: AMD Ryzen Threadripper PRO 5995WX 64-Cores\n", 8},
        {"model name\t: AMD EPYC 7763 64-Core Processor\n", 8},
    };
    start_machine("zen3");
    add_pmu("cpu", "type=4 " AMD_FIELDS);
    add_pmu("amd_df", "type=11 cpumask=0 " AMD_FIELDS);
    for (size_t i = 0; i < ARRAY_LENGTH(models); i++) {
        unit_file("zen3/proc/cpuinfo", models[i].cpuinfo);
        struct event_set *set = resolve_here("zen3", "MEM");
        ck_assert_int_eq(event_on(set, "DFC2")->status == EVENT_OK, models[i].channels > 2);
        ck_assert_double_eq_tol(metric_of_millions(set, "Memory bandwidth [MBytes/s]"),
                                64 * models[i].channels, 1e-6);
        event_set_free(set);
    }
}
END_TEST

START_TEST(takes_the_clock_from_cycles_without_the_msr_pmu)
{
    start_machine("no-msr");
    add_pmu("cpu", "type=4 " AMD_FIELDS);
    struct event_set *set = resolve_here("zen3", "BRANCH");
    const struct event_encoding *time = only_encoding(event_on(set, "FIXC2"));
    ck_assert_uint_eq(only_encoding(event_on(set, "FIXC1"))->config, 0x76);
    ck_assert(encoding_is_task_clock(time));
    ck_assert_double_eq_tol(time->scale, NOMINAL_HZ / 1e9, 1e-12);
    assert_note(set, "the clock comes from the core's own events");
    event_set_free(set);
}
END_TEST

START_TEST(counts_on_arm_only_what_the_pmu_advertises)
{
    start_machine("arm");
    add_pmu("armv8_pmuv3_0", "type=8 cpus=0-3 format/event=config:0-15 "
                             "events/inst_retired=event=0x0008");
    struct event_set *set = resolve_here("arm8_n1", "INST_RETIRED,L2D_CACHE,LD_SPEC");
    ck_assert_uint_eq(only_encoding(&set->events[0])->type, 8);
    ck_assert_int_eq(set->events[1].status, EVENT_ABSENT);
    ck_assert_int_eq(set->events[2].status, EVENT_ABSENT);
    event_set_free(set);

    add_pmu("armv8_pmuv3_0", "events/l1d_cache=event=0x0004");
    set = resolve_here("arm8_n1", "LD_SPEC");
    ck_assert_uint_eq(only_encoding(&set->events[0])->config, 0x70);
    event_set_free(set);
}
END_TEST

START_TEST(takes_energy_with_the_kernels_scale)
{
    start_xeon("rapl", 0);
    add_pmu("power", "type=20 cpumask=0,36 format/event=config:0-7 events/energy-pkg=event=0x02 "
                     "events/energy-pkg.scale=2.3283064365386962890625e-10 "
                     "events/energy-pkg.unit=Joules");
    struct event_set *set = resolve_here("ICX", "PWR_PKG_ENERGY,PWR_DRAM_ENERGY,energy-pkg");
    for (size_t i = 0; i <= 2; i += 2) {
        ck_assert_double_eq(only_encoding(&set->events[i])->scale, ldexp(1, -32));
        ck_assert(set->events[i].encodings->flags & ENCODING_ENERGY);
    }
    ck_assert_int_eq(set->events[1].status, EVENT_ABSENT);
    ck_assert_str_eq(set->events[1].powercap, "dram");
    event_set_free(set);
}
END_TEST

START_TEST(gives_one_reason_in_a_guest_without_counters)
{
    start_machine("no-counters");
    add_pmu("power", "type=20 cpumask=0 format/event=config:0-7 events/energy-psys=event=0x05");
    struct event_set *set = resolve_here("ICX", "CLOCK");
    ck_assert_int_eq(event_on(set, "SW0")->status, EVENT_OK);
    ck_assert_ptr_nonnull(strstr(event_on(set, "FIXC0")->reason, "no hardware counters"));
    ck_assert_str_eq(event_on(set, "PWR0")->reason, event_on(set, "FIXC0")->reason);
    ck_assert_str_eq(event_on(set, "UBOXFIX")->reason, event_on(set, "FIXC0")->reason);
    event_set_free(set);
}
END_TEST

START_TEST(weights_the_parts_of_a_papi_preset)
{
    double flops = 0;
    start_xeon("papi", 0);
    struct event_set *set = resolve_here("ICX", "PAPI_DP_OPS");
    ck_assert_uint_eq(set->events[0].encoding_count, 4);
    for (size_t i = 0; i < 4; i++)
        flops += set->events[0].encodings[i].scale;
    ck_assert_double_eq(flops, 1 + 2 + 4 + 8);
    event_set_free(set);
}
END_TEST

START_TEST(marks_the_groups_that_a_machine_cannot_measure)
{
    struct event_target target = target_of("ICX", false);
    struct error err;
    char *text;
    size_t size;
    start_xeon("no-uncore", 0);
    FILE *out = open_memstream(&text, &size);
    ck_assert_int_eq(listing_groups(&target, NULL, out, &err), 0);
    fclose(out);
    ck_assert_ptr_nonnull(strstr(text, " FLOPS_DP\tDouble-precision MFLOP/s\n"));
    ck_assert_ptr_nonnull(strstr(text, " MEM\tMain memory bandwidth [not available here]\n"));
    ck_assert_ptr_nonnull(strstr(text, "and main memory bandwidth [only in part here]\n"));
    free(text);
}
END_TEST

UNIT_SUITE("machines", programs_intel_cores, does_not_program_what_the_pmu_cannot_hold,
           gives_top_down_events_their_leader, covers_as_many_channels_as_there_are,
           says_when_a_file_has_other_units_than_the_machine,
           numbers_the_channels_of_ice_lake_as_likwid_does, programs_both_kinds_of_core,
           programs_amd, counts_two_channels_on_a_ryzen,
           takes_the_clock_from_cycles_without_the_msr_pmu,
           counts_on_arm_only_what_the_pmu_advertises, takes_energy_with_the_kernels_scale,
           gives_one_reason_in_a_guest_without_counters, weights_the_parts_of_a_papi_preset,
           marks_the_groups_that_a_machine_cannot_measure,
           sets_the_filters_without_which_a_cache_counts_nothing,
           finds_the_units_of_a_kunpeng_by_their_pattern)
