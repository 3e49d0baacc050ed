#include "base/array.h"
#include "base/site.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int read_site(struct site *site, const char *text, struct error *err)
{
    unit_file("our groups/generic/A.txt", "");
    return site_read(site, unit_file("likwid.cfg", text), err);
}

START_TEST(the_folder_is_found_however_the_line_is_typed)
{
    static const char *const TEXTS[] = {
        "groupPath = our groups\n",
        "\xef\xbb\xbfgroupPath = our groups\r\n",
        "My site\n\n\tGROUPPATH\t=\tour groups/ ",
        "grouppath=our groups # since May\n",
        "groupPath = \"our groups\" # it's ours\n",
        "groupPath = /\ngroupPath = ./our groups\n# groupPath = /\ngroupPaths = /\n",
    };
    struct site site;
    struct error err;
    char expected[PATH_MAX];
    for (size_t i = 0; i < ARRAY_LENGTH(TEXTS); i++) {
        ck_assert_msg(read_site(&site, TEXTS[i], &err) == 0, "%s", err.message);
        ck_assert_ptr_nonnull(realpath(unit_path("our groups"), expected));
        ck_assert_str_eq(site.groups, expected);
    }
    ck_assert_int_eq(read_site(&site, "daemon_mode = direct\n", &err), 0);
    ck_assert_str_eq(site.groups, "");
}
END_TEST

START_TEST(a_faulty_line_is_named)
{
    static const char *const CASES[][2] = {
        {"\ngroupPath our groups", "likwid.cfg:2: expected"},
        {"groupPath: our groups", "likwid.cfg:1: expected"},
        {"groupPath = # none", "likwid.cfg:1: expected"},
        {"groupPath = their groups", "their groups': No such file"},
        {"groupPath = likwid.cfg", "likwid.cfg' is a file"},
    };
    struct site site;
    struct error err;
    for (size_t i = 0; i < ARRAY_LENGTH(CASES); i++) {
        ck_assert_int_eq(read_site(&site, CASES[i][0], &err), -1);
        ck_assert_msg(strstr(err.message, CASES[i][1]), "%s", err.message);
    }
}
END_TEST

START_TEST(any_text_gives_a_folder_or_nothing_or_its_line)
{
    uint64_t seed = 1;
    struct site site;
    struct error err;
    struct stat status;
    for (int round = 0; round < 500; round++) {
        char text[128] = "# a\nmax_nodes = 2\ngroupPath = 'our groups' # b\n";
        unit_mutate(&seed, text, sizeof text);
        if (read_site(&site, text, &err) < 0)
            ck_assert_msg(strstr(err.message, "likwid.cfg:"), "%s", err.message);
        else if (*site.groups)
            ck_assert(stat(site.groups, &status) == 0 && S_ISDIR(status.st_mode));
    }
}
END_TEST

UNIT_SUITE("site", the_folder_is_found_however_the_line_is_typed, a_faulty_line_is_named,
           any_text_gives_a_folder_or_nothing_or_its_line)
