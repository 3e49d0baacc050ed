#include "tests/fuzz/targets.h"
#include "tests/support/unit.h"

#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void replay(const char *pattern, bool valid)
{
    static char bytes[1 << 20];
    char path[PATH_MAX];
    struct error err;
    glob_t found;
    snprintf(path, sizeof path, "%s/tests/fuzz/inputs/*/%s", getenv("SOURCE_DIR"), pattern);
    ck_assert_int_eq(glob(path, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "r");
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        snprintf(path, sizeof path, "%s", found.gl_pathv[i]);
        int status = fuzz_run(basename(dirname(path)), bytes, size, &err);
        ck_assert_msg((status == 0) == valid, "%s: %s", found.gl_pathv[i],
                      valid ? err.message : "accepted");
    }
    globfree(&found);
}

START_TEST(valid_inputs_are_accepted)
{
    replay("valid-*", true);
}
END_TEST

START_TEST(faulty_inputs_are_refused)
{
    replay("faulty-*", false);
}
END_TEST

/* Short jumps are made common, so that there are loops. */
START_TEST(random_bytes_are_taken_as_code)
{
    uint64_t seed = 1;
    struct error err;
    for (int round = 0; round < 500; round++) {
        uint32_t words[64], size = unit_random(&seed, sizeof words);
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
            uint32_t distance = unit_random(&seed, 32) - 16;
            uint32_t choices[] = {unit_random(&seed, UINT32_MAX),
                                  0x54000001 | (distance & 0x7ffff) << 5,
                                  0x90900075 | (4 * distance & 0xff) << 8, 0xd61f0000, 0xe0ff};
            words[i] = choices[unit_random(&seed, 2) ? 0 : unit_random(&seed, 5)];
        }
        ck_assert_int_eq(fuzz_run("code", words, size, &err), 0);
    }
}
END_TEST

/* Their last kilobytes have renamings, corrections and parameters. */
START_TEST(records_with_a_changed_byte_are_read_or_refused)
{
    static const char *const cases[] = {"changes", "parameters", "tasks"};
    static unsigned char bytes[1 << 16];
    char path[PATH_MAX];
    uint64_t seed = 1;
    struct error err;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int refused = 0;
        snprintf(path, sizeof path, "%s/tests/fuzz/inputs/record/valid-%s", getenv("SOURCE_DIR"),
                 cases[i]);
        FILE *file = fopen(path, "r");
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        for (int round = 0; round < 300; round++) {
            unsigned char *byte = &bytes[size - 4 * (1 + unit_random(&seed, 400))], former = *byte;
            *byte = (unsigned char)unit_random(&seed, 256);
            refused += fuzz_run("record", bytes, size, &err) < 0;
            *byte = former;
        }
        ck_assert(refused > 0 && refused < 300);
    }
}
END_TEST

UNIT_SUITE("inputs", valid_inputs_are_accepted, faulty_inputs_are_refused,
           random_bytes_are_taken_as_code, records_with_a_changed_byte_are_read_or_refused)
