#include "result/input.h"
#include "tests/support/unit.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static struct error err;

static size_t load_seed(const char *name, char *bytes, size_t size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tests/fuzz/inputs/archive/%s", getenv("SOURCE_DIR"), name);
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    size_t taken = fread(bytes, 1, size, file);
    fclose(file);
    ck_assert(taken > 0 && taken < size);
    return taken;
}

/* The number of ranks, or -1 after an error, which must name the file. */
static long read_archive(const char *bytes, size_t size)
{
    FILE *file = fopen(unit_file("changed.ppk", ""), "w");
    fwrite(bytes, 1, size, file);
    fclose(file);
    struct result *result = result_new();
    long ranks = input_load(result, unit_path("changed.ppk"), NULL, NULL, &err) < 0
                     ? -1
                     : (long)result->rank_count;
    result_free(result);
    ck_assert_msg(ranks >= 0 || strstr(err.message, "changed.ppk"), "%s", err.message);
    return ranks;
}

START_TEST(a_damaged_archive_is_read_or_named)
{
    static const char *const SEEDS[] = {"valid-merged", "valid-snapshots", "valid-pack-1",
                                        "valid-pack-2"};
    static char whole[1 << 15], bytes[sizeof whole];
    uint64_t seed = 21;
    for (size_t i = 0; i < sizeof SEEDS / sizeof *SEEDS; i++) {
        size_t size = load_seed(SEEDS[i], whole, sizeof whole), refused = 0;
        ck_assert_int_gt(read_archive(whole, size), 0);
        for (int round = 0; round < 300; round++) {
            memcpy(bytes, whole, size);
            for (uint32_t changes = 1 + unit_random(&seed, 3); changes--;) {
                uint32_t at = unit_random(&seed, size), from = unit_random(&seed, size);
                bytes[at] = (char)(round % 2 ? whole[from] : (char)from);
            }
            long ranks = read_archive(bytes, size);
            ck_assert_int_ne(ranks, 0);
            refused += ranks < 0;
        }
        ck_assert_uint_gt(refused, 30);
    }
}
END_TEST

START_TEST(a_pack_that_is_cut_anywhere_is_refused)
{
    static char bytes[1 << 15];
    for (int gzipped = 0; gzipped < 2; gzipped++) {
        size_t size = load_seed(gzipped ? "valid-pack-1" : "valid-pack-2", bytes, sizeof bytes);
        for (size_t cut = size - 1; cut > 7; cut -= 7)
            ck_assert_int_eq(read_archive(bytes, cut), -1);
    }
}
END_TEST

UNIT_SUITE("archive", a_damaged_archive_is_read_or_named, a_pack_that_is_cut_anywhere_is_refused)
