#include "base/array.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"
#include "topology/expression.h"

#include <stdlib.h>
#include <string.h>

/* 2 sockets x 4 cores x 2 threads. SMT siblings are i and i + 8, or adjacent. */
#define APART "pack:2 [numa] l3:1 core:4 pu:2(indexes=0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15)"
#define ADJACENT "pack:2 [numa] l3:1 core:4 pu:2"

static struct error err;

/* `expected` may have ranges. */
static void check(const struct topology *machine, const char *expression, const char *expected,
                  bool has_note)
{
    struct cpulist cpus = {0}, wanted = {0};
    struct strlist notes = {0};
    ck_assert_msg(expression_resolve(machine, expression, false, &cpus, &notes, &err) == 0, "%s",
                  err.message);
    ck_assert_int_eq(cpulist_parse(&wanted, expected, &err), 0);
    char *text = cpulist_ranges(&cpus);
    ck_assert_msg(cpus.count == wanted.count &&
                      memcmp(cpus.ids, wanted.ids, cpus.count * sizeof *cpus.ids) == 0,
                  "%s gave %s, not %s", expression, text, expected);
    ck_assert_msg((notes.count > 0) == has_note, "%s has %zu notes", expression, notes.count);
    free(text);
    strlist_clear(&notes);
    cpulist_clear(&cpus);
    cpulist_clear(&wanted);
}

static void check_refusal(const struct topology *machine, const char *expression,
                          const char *reason)
{
    struct cpulist cpus = {0};
    ck_assert_msg(expression_resolve(machine, expression, false, &cpus, NULL, &err) < 0,
                  "%s is accepted", expression);
    ck_assert_msg(strstr(err.message, reason), "%s", err.message);
    ck_assert_uint_eq(cpus.count, 0);
}

static const struct {
    const char *expression, *apart, *adjacent;
    bool has_note;
} EXAMPLES[] = {
    {"0,2,4-6", "0,2,4,5,6", "0,2,4,5,6"},
    {"0,0,1", "0,0,1", "0,0,1"},
    {"3-0", "3,2,1,0", "3,2,1,0"},
    {"S1", "4,12,5,13,6,14,7,15", "8-15"},
    {"L:N:0-3", "0-3", "0,2,4,6"},
    {"N:0-9", "0-9", "0,2,4,6,8,10,12,14,1,3"},
    {"S1:0-5", "4,5,6,7,12,13", "8,10,12,14,9,11"},
    {"S0:3-0", "3,2,1,0", "6,4,2,0"},
    {"M1:0,2@C1:4@D1:0-1", "4,6,12,4,5", "8,12,9,8,10"},
    {"S0:9", "1", "2", true},
    {"S0:6-9", "10,11,0,1", "5,7,0,2", true},
    {"0@S1:0", "0,4", "0,8"},
    {"S0@N", "0,8,1,9,2,10,3,11,0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15", "0-7,0-15"},
    {"E:N:4", "0,8,1,9", "0-3"},
    {"E:N:4:1:2", "0-3", "0,2,4,6"},
    {"E:N:4:2:4", "0,8,2,10", "0,1,4,5"},
    {"E:N:4:1:4", "0,2,4,6", "0,4,8,12"},
    {"E:S1:4:1:2:1", "12-15", "9,11,13,15"},
    {"E:N:10:1:2", "0-7,0,1", "0,2,4,6,8,10,12,14,0,2", true},
    {"E:N:6:3:2", "0,8,1,1,9,2", "0,1,2,2,3,4", true},
    {"E:S0:10", "0,8,1,9,2,10,3,11,0,8", "0-7,0,1", true},
    {"E:N:20", "0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15", "0-15", true},
    {"E:S1", "4,12,5,13,6,14,7,15,4,12,5,13,6,14,7,15", "8-15,8-15", true},
    {"S:scatter", "0,4,1,5,2,6,3,7,8,12,9,13,10,14,11,15", "0,8,2,10,4,12,6,14,1,9,3,11,5,13,7,15"},
    {"M:scatter:6", "0,4,1,5,2,6", "0,8,2,10,4,12"},
    {"S1:scatter:2", "4,5", "8,10"},
    {"S:balanced:4", "0,8,4,12", "0,1,8,9"},
    {"S:balanced:5", "0,8,1,4,12", "0,1,2,8,9"},
    {"S:cbalanced:4", "0,1,4,5", "0,2,8,10"},
    {"S:cbalanced:5", "0,1,2,4,5", "0,2,4,8,10"},
    {"S:cbalanced:10", "0,8,1,2,3,4,12,5,6,7", "0,1,2,4,6,8,9,10,12,14"},
    {"S:cbalanced:11", "0,8,1,9,2,3,4,12,5,6,7", "0,1,2,3,4,6,8,9,10,12,14"},
};

START_TEST(the_worked_examples_hold)
{
    struct topology *apart = synthetic_topology(APART, &err);
    struct topology *adjacent = synthetic_topology(ADJACENT, &err);
    for (size_t i = 0; i < ARRAY_LENGTH(EXAMPLES); i++) {
        check(apart, EXAMPLES[i].expression, EXAMPLES[i].apart, EXAMPLES[i].has_note);
        check(adjacent, EXAMPLES[i].expression, EXAMPLES[i].adjacent, EXAMPLES[i].has_note);
    }
    topology_free(apart);
    topology_free(adjacent);
}
END_TEST

static const char *const REFUSALS[][2] = {
    {"14-17", "CPU 16 does not exist; usable CPUs: 0-15"},
    {"S0:0@S2:0", "part 'S2:0': there is no domain 'S2'; this machine has N, S0 to S1, D0"},
    {"S0:0-8", "9 entries, but domain S0 has 8"},
    {"L:0-3", "L:DOMAIN:LIST"},
    {"E:N:4:2", "CHUNK:STRIDE"},
    {"E:N:0", "the count"},
    {"E:N:4:1:0", "the stride"},
    {"E:S0:4:1:1:8", "the offset"},
    {"S:0-1", "no domain 'S'"},
    {"s0:0", "upper case"},
    {"X:balanced", "no domain 'X'"},
    {"S:scater", "TYPE:scatter"},
    {"S:scatter:2:2", "S:scatter[:COUNT]"},
    {"0-7:2", "no step"},
    {"0-24-g", "'0-24-g' is not a number or a range"},
    {"0,,1", "'' is not a number"},
    {"0-99999999999999999999", "too high"},
    {"0@", "empty"},
    {"", "empty"},
};

START_TEST(an_error_names_the_part_and_what_is_valid)
{
    struct topology *machine = synthetic_topology(APART, &err);
    for (size_t i = 0; i < ARRAY_LENGTH(REFUSALS); i++)
        check_refusal(machine, REFUSALS[i][0], REFUSALS[i][1]);
    topology_free(machine);
}
END_TEST

/* APART, where only the CPUs in `allowed` are available. */
static struct topology *restricted(const char *allowed)
{
    struct topology *whole = synthetic_topology(APART, &err);
    struct cpulist cpus = {0};
    cpulist_parse(&cpus, allowed, &err);
    struct topology *machine = calloc(1, sizeof *machine);
    for (size_t i = 0; i < whole->cpu_count; i++) {
        whole->cpus[i].available = cpulist_find(&cpus, whole->cpus[i].id) >= 0;
        *ARRAY_APPEND(machine->cpus, machine->cpu_count) = whole->cpus[i];
    }
    ck_assert_int_eq(topology_complete(machine, &err), 0);
    cpulist_clear(&cpus);
    topology_free(whole);
    return machine;
}

START_TEST(inside_a_cpuset_plain_numbers_are_positions)
{
    struct topology *machine = restricted("2-5,10-13");
    check(machine, "0-3", "2-5", true);
    check(machine, "4,5", "10,11", true);
    check(machine, "9", "3", true);
    check(machine, "S1:0-1", "4,5", false);
    check(machine, "E:N:4", "2,10,3,11", false);
    check(machine, "S:scatter", "2,4,3,5,10,12,11,13", false);
    check_refusal(machine, "0-8", "usable CPUs (2-5,10-13)");
    topology_free(machine);
}
END_TEST

START_TEST(a_small_or_empty_domain_leaves_its_share_to_the_others)
{
    struct topology *uneven = restricted("0,4-7,12"), *one_sided = restricted("5");
    check(uneven, "S:scatter", "0,4,5,6,7,12", false);
    check(uneven, "S:balanced:4", "0,4,12,5", false);
    check(uneven, "S:cbalanced:4", "0,4,5,6", false);
    check(one_sided, "M:scatter", "5", false);
    check(one_sided, "S:balanced:2", "5,5", true);
    check_refusal(one_sided, "S0:0", "no CPU of domain S0 is allowed; usable CPUs: 5");
    check_refusal(one_sided, "E:S0:1", "no CPU of domain S0");
    check_refusal(one_sided, "S0:scatter", "no CPU of domain S0");
    topology_free(uneven);
    topology_free(one_sided);
}
END_TEST

START_TEST(a_machine_may_have_4096_cpus)
{
    struct topology *machine = synthetic_topology("pack:16 [numa] core:128 pu:2", &err);
    check(machine, "N", "0-4095", false);
    check(machine, "4095-0", "4095-0", false);
    check(machine, "S15:127,255@S1:scatter:2", "4094,4095,256,258", false);
    check(machine, "M:balanced", "0-4095", false);
    topology_free(machine);
}
END_TEST

UNIT_SUITE("expression", the_worked_examples_hold, an_error_names_the_part_and_what_is_valid,
           inside_a_cpuset_plain_numbers_are_positions,
           a_small_or_empty_domain_leaves_its_share_to_the_others, a_machine_may_have_4096_cpus)
