/* What must hold on any machine, for any text. */
#include "base/array.h"
#include "tests/support/unit.h"
#include "topology/expression.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MACHINES = 150, EXPRESSIONS = 40, MOST_CPUS = 70, ID_PRIME = 211 };

static struct error err;

/* Uneven cores, caches and sockets; scattered CPU numbers; CPUs without a node; any cpuset. */
static struct topology *random_machine(uint64_t *seed)
{
    struct topology *machine = calloc(1, sizeof *machine);
    struct cpu cpu = {0};
    uint32_t step = 1 + unit_random(seed, ID_PRIME - 1), barred_share = unit_random(seed, 4);
    for (uint32_t left = 1 + unit_random(seed, MOST_CPUS); left > 0; left--) {
        cpu.id = (int)((cpu.id + step) % ID_PRIME);
        cpu.available = unit_random(seed, 4) >= barred_share;
        *ARRAY_APPEND(machine->cpus, machine->cpu_count) = cpu;
        uint32_t boundary = unit_random(seed, 32);
        cpu.core += boundary < 18;
        cpu.llc += boundary < 5;
        cpu.die += boundary < 3;
        cpu.socket += boundary < 2;
        if (boundary < 18 && unit_random(seed, 5) == 0)
            cpu.numa = (int)unit_random(seed, 5) - 1;
    }
    ck_assert_int_eq(topology_complete(machine, &err), 0);
    return machine;
}

static bool belongs(const struct cpu *cpu, const char *tag)
{
    int index = *tag == 'S'   ? cpu->socket
                : *tag == 'D' ? cpu->die
                : *tag == 'C' ? cpu->llc
                              : cpu->numa;
    return *tag == 'N' || (tag[1] ? index == strtol(tag + 1, NULL, 10) : index >= 0);
}

/* Returns the tag or type that the expression names. */
static const char *random_expression(uint64_t *seed, const struct topology *machine, char *text,
                                     size_t size)
{
    static const char *const types[] = {"N", "S", "D", "C", "M"};
    static const char *const spreads[] = {"scatter", "balanced", "cbalanced"};
    const char *tag = machine->domains[unit_random(seed, machine->domain_count)].tag;
    unsigned a = unit_random(seed, 9), b = unit_random(seed, 9), count = 1 + unit_random(seed, 90);
    unsigned form = unit_random(seed, 5);
    if (form == 0)
        snprintf(text, size, "%s:%u-%u,%u", tag, a, b, count);
    else if (form == 1)
        snprintf(text, size, "E:%s:%u:%u:%u:%u", tag, count, a + 1, b + 1, a % 3);
    else if (form == 2)
        snprintf(text, size, "%s@L:%s:%u", tag, tag, a);
    else
        snprintf(text, size, "%s:%s:%u", tag = form == 3 ? tag : types[a % 5], spreads[b % 3],
                 count);
    return tag;
}

static bool resolves_within(const struct topology *machine, const char *expression, const char *tag)
{
    struct cpulist cpus = {0};
    if (expression_resolve(machine, expression, true, &cpus, NULL, &err) < 0)
        return false;
    bool within = cpus.count > 0;
    for (size_t i = 0; i < cpus.count; i++) {
        const struct cpu *cpu = topology_cpu(machine, cpus.ids[i]);
        within = within && cpu && cpu->available && belongs(cpu, tag);
    }
    ck_assert_msg(within, "%s on a machine of %zu CPUs", expression, machine->cpu_count);
    cpulist_clear(&cpus);
    return true;
}

START_TEST(every_result_lies_within_the_allowed_cpus_of_its_domain)
{
    uint64_t seed = 1;
    char text[80];
    int resolved = 0;
    for (int i = 0; i < MACHINES; i++) {
        struct topology *machine = random_machine(&seed);
        for (int k = 0; k < EXPRESSIONS; k++) {
            const char *tag = random_expression(&seed, machine, text, sizeof text);
            resolved += resolves_within(machine, text, tag);
            unit_mutate(&seed, text, sizeof text);
            resolves_within(machine, text, "N");
        }
        topology_free(machine);
    }
    ck_assert_int_gt(resolved, MACHINES * EXPRESSIONS / 2);
}
END_TEST

START_TEST(spreading_takes_as_many_cpus_as_asked_and_none_twice)
{
    static const char *const forms[] = {"S:scatter", "C:balanced", "D:cbalanced"};
    uint64_t seed = 2;
    char text[80];
    for (int i = 0; i < MACHINES; i++) {
        struct topology *machine = random_machine(&seed);
        for (size_t form = 0; machine->available_count && form < ARRAY_LENGTH(forms); form++) {
            struct cpulist cpus = {0};
            unsigned count = 1 + unit_random(&seed, machine->available_count);
            snprintf(text, sizeof text, "%s:%u", forms[form], count);
            ck_assert_int_eq(expression_resolve(machine, text, false, &cpus, NULL, &err), 0);
            ck_assert_uint_eq(cpus.count, count);
            ck_assert_int_eq(cpulist_repeated(&cpus), -1);
            cpulist_clear(&cpus);
        }
        topology_free(machine);
    }
}
END_TEST

UNIT_SUITE("properties", every_result_lies_within_the_allowed_cpus_of_its_domain,
           spreading_takes_as_many_cpus_as_asked_and_none_twice)
