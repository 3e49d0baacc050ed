/* Properties of any plan. plan.bats has the worked examples. */
#include "base/array.h"
#include "mpirun/map/distribute.h"
#include "mpirun/map/layout.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

#include <stdio.h>

enum { MOST_CPUS = 64, MOST_HOSTS = 5 };

static const char *const SHAPES[] = {"pack:1 core:1 pu:1", "pack:2 [numa] l3:1 core:4 pu:2",
                                     "pack:2 l3:2 [numa] core:3 pu:1", "pack:4 [numa] core:8 pu:2"};

struct trial {
    struct pattern pattern;
    struct hosts hosts;
    const struct topology *topologies[MOST_HOSTS];
    struct layout layouts[MOST_HOSTS];
};

static struct pattern random_pattern(uint64_t *seed)
{
    struct pattern pattern = {.domain_type = 'N', .threads = 1 + unit_random(seed, 3)};
    pattern.stride = pattern.threads + (unit_random(seed, 4) == 0);
    pattern.close = unit_random(seed, 2);
    pattern.oversubscribe = unit_random(seed, 4) == 0;
    if (unit_random(seed, 2)) {
        pattern.domain_type = "NSDCM"[unit_random(seed, 5)];
        pattern.per_domain = 1 + unit_random(seed, 3);
    }
    return pattern;
}

static void add_host(struct trial *trial, const struct topology *topology, size_t slots)
{
    size_t i = trial->hosts.count;
    struct layout *layout = &trial->layouts[i];
    struct error err;
    char name[32];
    snprintf(name, sizeof name, "made-up%zu", i);
    trial->topologies[i] = topology;
    ck_assert_int_eq(layout_make(layout, &trial->pattern, topology, NULL, &err), 0);
    hosts_add(&trial->hosts, name, slots, &err)->room = (struct room){
        layout->count, layout->wanted, topology->available_count, layout->shortage.message};
}

static int domain_of(const struct cpu *cpu, char type)
{
    return type == 'N' ? 0 : type == 'C' ? cpu->llc : type == 'M' ? cpu->numa : cpu->socket;
}

static void check_host(const struct trial *trial, size_t i)
{
    const struct pattern *pattern = &trial->pattern;
    const struct job_host *host = &trial->hosts.items[i];
    bool taken[MOST_CPUS] = {0};
    ck_assert(pattern->oversubscribe || !host->slots || host->ranks <= host->slots);
    for (size_t rank = 0; rank < host->ranks; rank++) {
        const struct cpulist *cpus = layout_cpus(&trial->layouts[i], rank);
        ck_assert(cpus && cpus->count == (size_t)pattern->threads);
        if (pattern->oversubscribe)
            continue;
        for (size_t k = 0; k < cpus->count; k++) {
            const struct cpu *cpu = topology_cpu(trial->topologies[i], cpus->ids[k]);
            long block = pattern->per_domain ? (long)rank / pattern->per_domain : 0;
            ck_assert(!taken[cpu->id] && domain_of(cpu, pattern->domain_type) == block);
            taken[cpu->id] = true;
        }
    }
}

/* Counted from the machines, not from the layouts. */
static size_t room_for_plain_ranks(const struct trial *trial)
{
    size_t total = 0;
    for (size_t i = 0; i < trial->hosts.count; i++) {
        size_t room = 0, slots = trial->hosts.items[i].slots;
        while (room * trial->pattern.stride + trial->pattern.threads <=
               trial->topologies[i]->cpu_count)
            room++;
        total += slots && slots < room ? slots : room;
    }
    return total;
}

/* Returns whether the job was accepted. */
static bool check_job(struct trial *trial, size_t asked)
{
    struct error err;
    size_t ranks = asked, placed = 0;
    bool accepted = distribute_ranks(&trial->hosts, &trial->pattern, &ranks, &err) == 0;
    if (trial->pattern.oversubscribe)
        ck_assert(accepted);
    else if (!trial->pattern.per_domain)
        ck_assert(accepted == (asked <= room_for_plain_ranks(trial)));
    for (size_t i = 0; accepted && i < trial->hosts.count; i++) {
        check_host(trial, i);
        placed += trial->hosts.items[i].ranks;
    }
    ck_assert(!accepted || (placed == asked && ranks == asked));
    return accepted;
}

START_TEST(a_job_gets_exactly_its_ranks_on_disjoint_cpus_or_is_refused)
{
    enum { ROUNDS = 600 };
    struct topology *topologies[ARRAY_LENGTH(SHAPES)];
    struct error err;
    uint64_t seed = 3;
    int accepted = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(SHAPES); i++)
        ck_assert_ptr_nonnull(topologies[i] = synthetic_topology(SHAPES[i], &err));
    for (int round = 0; round < ROUNDS; round++) {
        struct trial trial = {random_pattern(&seed)};
        for (size_t left = 1 + unit_random(&seed, MOST_HOSTS); left; left--) {
            size_t slots = unit_random(&seed, 2) ? unit_random(&seed, 12) : 0;
            add_host(&trial, topologies[unit_random(&seed, ARRAY_LENGTH(SHAPES))], slots);
        }
        accepted += check_job(&trial, 1 + unit_random(&seed, 24));
        for (size_t i = 0; i < trial.hosts.count; i++)
            layout_clear(&trial.layouts[i]);
        hosts_clear(&trial.hosts);
    }
    ck_assert(accepted > ROUNDS / 4 && accepted < ROUNDS * 9 / 10);
    for (size_t i = 0; i < ARRAY_LENGTH(SHAPES); i++)
        topology_free(topologies[i]);
}
END_TEST

START_TEST(damaged_options_give_a_sound_pattern_or_an_error)
{
    uint64_t seed = 4;
    for (int round = 0; round < 2000; round++) {
        char texts[3][16] = {"S:8:2", "2:close", "4:spread"};
        unit_mutate(&seed, texts[round % 3], sizeof texts[0]);
        struct pattern_options options = {texts[0], NULL, texts[1], texts[2]};
        struct pattern pattern;
        struct strlist notes = {0};
        struct error err = {0};
        if (pattern_parse(&pattern, &options, NULL, &notes, &err) == 0)
            ck_assert(pattern.per_domain > 0 && pattern.threads > 0 &&
                      pattern.stride >= pattern.threads);
        else
            ck_assert(err.message[0] == '-');
        pattern_clear(&pattern);
        strlist_clear(&notes);
    }
}
END_TEST

UNIT_SUITE("plan", a_job_gets_exactly_its_ranks_on_disjoint_cpus_or_is_refused,
           damaged_options_give_a_sound_pattern_or_an_error)
