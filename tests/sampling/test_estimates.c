#include "findings/sampled.h"
#include "tests/support/unit.h"

#include <stdlib.h>

/* 400 samples of 1 ms, 100 of A at 1,000 each, none of B, and C absent. */
static const char PROCESS[] =
    "{'groups':[{'description':'{~start_time~:0,~expected_ranks~:0,~command~:[],"
    "~machines~:[{~cpu_name~:~~,~cpu_type~:~~,~architecture~:~~,"
    "~clock_hz~:0,~sockets~:1,~numa_domains~:2,~cpus~:[]}],~groups~:[{~name~:~G~,~events~:"
    "[[~A~,~PMC0~,false],[~B~,~PMC1~,false],[~C~,~PMC2~,true]],~metrics~:[[~Rate~,~PMC0/time~],"
    "[~Sum~,~PMC0+2*PMC1~],[~Other~,~PMC2~]]}],~reasons~:[[~~,~~,~shared~]],~cpus~:[]}',"
    "'terms':[[-1,0.001,''],[0,1000,''],[1,1000,'']],'rows':[[1,'f','a.c',3,0,400,100,0]]}],"
    "'node_times':[600,400],'mappings':[{'start':4096,'name':'','bytes':[5,5]},"
    "{'start':8192,'name':'','bytes':[10,0],'routine':'init','file':'a.c','line':7}]}";

/* An apostrophe stands for a quote, and a tilde for one within a string. */
static char *process_text(void)
{
    char *text = calloc(2, sizeof PROCESS), *at = text;
    ck_assert_ptr_nonnull(text);
    for (const char *it = PROCESS; *it; it++)
        at = *it == '~' ? stpcpy(at, "\\\"") : *it == '\'' ? stpcpy(at, "\"") : mempcpy(at, it, 1);
    return text;
}

static int add(struct sampled_findings *findings, char *text, struct error *err)
{
    char *items[] = {SAMPLED_KEY "1", text};
    return sampled_findings_add_rank(findings, &(struct result_rank){.metadata = {items, 2}}, err);
}

START_TEST(an_error_is_carried_through_the_formula)
{
    SCOPED(sampled_findings_clear) struct sampled_findings findings = {0};
    SCOPED_FREE char *text = process_text();
    struct estimate figures[7];
    struct error err;
    ck_assert_msg(add(&findings, text, &err) == 0, "%s", err.message);
    const struct estimated_group *group = findings.estimates.groups;
    ck_assert_int_eq(group_estimates_of(figures, &findings.estimates, group, group->rows, &err), 0);
    ck_assert_double_eq_tol(figures[1].value, 1e5, 1e-6);
    ck_assert_double_eq_tol(figures[1].error, 2000 * sqrt(101), 1e-6);
    ck_assert(isnan(figures[2].value) && isnan(figures[3].value) && isnan(figures[6].value));
    ck_assert_double_eq_tol(figures[4].value, 250000, 1e-3);
    ck_assert_double_eq_tol(figures[4].error, 500000 * sqrt(101 / 1e4 + 401 / 16e4), 10);
    ck_assert_double_eq_tol(figures[5].error, 2000 * sqrt(101 + 4), 0.1);
}
END_TEST

START_TEST(the_mapping_that_is_furthest_from_its_threads_comes_first)
{
    SCOPED(sampled_findings_clear) struct sampled_findings findings = {0};
    SCOPED_FREE char *text = process_text();
    struct error err;
    ck_assert_int_eq(add(&findings, text, &err), 0);
    const struct placed_mapping *mappings = findings.placement.mappings;
    ck_assert_str_eq(mappings[0].routine, "init");
    ck_assert_double_eq_tol(mappings[0].remote_share, 0.4, 1e-9);
    ck_assert_double_eq_tol(mappings[1].remote_share, 0.1, 1e-9);
    ck_assert(mapping_is_misplaced(&mappings[0]) && !mapping_is_misplaced(&mappings[1]));
}
END_TEST

START_TEST(a_damaged_entry_is_read_or_refused_with_its_key)
{
    uint64_t seed = 1;
    unsigned refused = 0;
    for (int trial = 0; trial < 2000; trial++) {
        SCOPED(sampled_findings_clear) struct sampled_findings findings = {0};
        SCOPED_FREE char *text = process_text();
        struct error err;
        unit_mutate(&seed, text, 2 * sizeof PROCESS);
        if (add(&findings, text, &err) < 0 && ++refused)
            ck_assert_ptr_nonnull(strstr(err.message, SAMPLED_KEY));
    }
    ck_assert_uint_gt(refused, 0);
}
END_TEST

UNIT_SUITE("estimates", an_error_is_carried_through_the_formula,
           the_mapping_that_is_furthest_from_its_threads_comes_first,
           a_damaged_entry_is_read_or_refused_with_its_key)
