#include "bench/levels.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { L1 = 32768, L2 = 1 << 20, L3 = 11 << 20 };

/* Eight cores of two threads, whose L3 shares are little larger than their L2. */
static uint64_t working_set(const char *list, int level, uint64_t memory)
{
    struct error err;
    struct cpulist cpus = {0};
    struct topology *topology = synthetic_topology(
        "pack:1 l3:1(size=11534336) l2:8(size=1048576) l1:1(size=32768) core:1 pu:2", &err);
    ck_assert_int_eq(cpulist_parse(&cpus, list, &err), 0);
    uint64_t bytes = level_working_set(topology, &cpus, level, memory);
    cpulist_clear(&cpus);
    topology_free(topology);
    return bytes;
}

START_TEST(a_set_overflows_the_level_before_and_fits_its_own)
{
    ck_assert_uint_eq(working_set("0", 1, 0), L1 / 2);
    ck_assert_uint_eq(working_set("0,1", 1, 0), L1 / 4);
    uint64_t bytes = working_set("0", 2, 0);
    ck_assert(bytes >= 2 * L1 && bytes <= L2 / 2);
    bytes = working_set("0", 3, 0);
    ck_assert(bytes >= 2 * L2 && bytes <= L3 / 2);
    bytes = 16 * working_set("0-15", 3, 0);
    ck_assert(bytes >= 2 * 8 * L2 && bytes < L3 + 8 * L2);
    ck_assert_uint_eq(working_set("0", 4, 0), 0);
}
END_TEST

START_TEST(the_memory_set_dwarfs_the_caches_or_is_refused)
{
    ck_assert_uint_ge(16 * working_set("0-15", LEVEL_MEMORY, 64e9), 16 * (L3 + 8 * L2));
    ck_assert_uint_eq(working_set("0", LEVEL_MEMORY, 200e6), 100e6);
    ck_assert_uint_eq(working_set("0", LEVEL_MEMORY, 50e6), 0);
}
END_TEST

UNIT_SUITE("levels", a_set_overflows_the_level_before_and_fits_its_own,
           the_memory_set_dwarfs_the_caches_or_is_refused)
