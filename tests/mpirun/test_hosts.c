#include "base/array.h"
#include "mpirun/map/batch.h"
#include "mpirun/map/hostfile.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* "NAME:SLOTS" for each host, or the error. The hosts are cleared. */
static const char *outcome(struct hosts *hosts, int status, const struct error *err)
{
    static char text[sizeof err->message];
    size_t used = snprintf(text, sizeof text, "%s", status < 0 ? err->message : "");
    for (size_t i = 0; status == 0 && i < hosts->count && used < sizeof text; i++)
        used += snprintf(text + used, sizeof text - used, "%s%s:%zu", i ? " " : "",
                         hosts->items[i].name, hosts->items[i].slots);
    hosts_clear(hosts);
    return text;
}

static const char *read_hostfile(const char *content)
{
    struct hosts hosts = {0};
    struct strlist notes = {0};
    struct error err;
    int status = hostfile_read(&hosts, unit_file("hosts", content), 0, &notes, &err);
    strlist_clear(&notes);
    return outcome(&hosts, status, &err);
}

static const char *expand(const char *nodelist)
{
    struct hosts hosts = {0};
    struct error err;
    return outcome(&hosts, batch_expand_nodelist(&hosts, nodelist, &err), &err);
}

START_TEST(each_syntax_gives_the_same_hosts)
{
    static const char *const files[] = {
        "n1 slots=4\nn2 slots=2\n",
        "n1 slots=4 max-slots=8\nn2 max_slots=2",
        "n1:4\nn2:2\n",
        "n1:4:ib0\nn2:2 ifhn=n2-ib\n",
        "n1 4\nn2 cpu=2\n",
        "n1\nn1\nn2\nn1\nn2\nN1\n",
        "n1:3\nn2:2\nn1\n",
        "\xEF\xBB\xBF# ours\r\n\r\n  n1\tSLOTS = 4  # big\r\nn2 : 2 \r\n",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++)
        ck_assert_str_eq(read_hostfile(files[i]), "n1:4 n2:2");
    ck_assert_str_eq(read_hostfile("n1\nme@n2.example\n"), "n1:0 n2.example:0");
}
END_TEST

START_TEST(a_faulty_line_is_named)
{
    static const char *const cases[][2] = {
        {"n1\nn2 slots=0\n", "hosts:2: "},
        {"n1:four\n", "hosts:1: "},
        {"n1 n2\n", "hosts:1: unexpected 'n2'"},
        {"n1:2 slots=3\n", "hosts:1: the slots are given twice"},
        {"-n1\n", "hosts:1: '-n1' is not a host name"},
        {"n1,n2\n", "hosts:1: 'n1,n2' is not a host name"},
        {"# none\n\n", "names no host"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        const char *message = read_hostfile(cases[i][0]);
        ck_assert_msg(strstr(message, cases[i][1]), "%s gave %s", cases[i][0], message);
    }
}
END_TEST

START_TEST(this_machine_is_one_host_under_all_its_names)
{
    struct hosts hosts = {0};
    struct error err;
    hosts_add(&hosts, "localhost", 2, &err);
    hosts_add(&hosts, "127.0.0.1", 1, &err);
    hosts_add(&hosts, hosts_own_name(&hosts), 4, &err);
    ck_assert(hosts.items[0].local);
    ck_assert_str_eq(outcome(&hosts, 0, &err), "localhost:7");
}
END_TEST

START_TEST(slurm_lists_expand)
{
    ck_assert_str_eq(expand("a,n[08-10,7],b"), "a:0 n08:0 n09:0 n10:0 n7:0 b:0");
    ck_assert_str_eq(expand("r[1-2]n[1,3]-ib"), "r1n1-ib:0 r1n3-ib:0 r2n1-ib:0 r2n3-ib:0");
    ck_assert_str_eq(expand("n[3-1]"), "a range is malformed");
    ck_assert_str_eq(expand("n[1-2"), "a range is malformed");
    ck_assert_str_eq(expand("n[1-2],n2"), "n2 is listed twice");
}
END_TEST

static void check_names(struct hosts *hosts)
{
    for (size_t i = 0; i < hosts->count; i++) {
        const char *name = hosts->items[i].name;
        ck_assert(name[0] && name[0] != '-' && !strpbrk(name, " \t:=,;$'\"[]"));
        ck_assert_ptr_eq(hosts_find(hosts, name), &hosts->items[i]);
    }
    hosts_clear(hosts);
}

START_TEST(damaged_text_gives_plain_names_or_an_error)
{
    uint64_t seed = 2;
    for (int round = 0; round < 2000; round++) {
        struct hosts hosts = {0};
        struct strlist notes = {0};
        struct error err = {0};
        char line[48] = "node1:4:ib0 max-slots = 8 # rack 2", list[24] = "a,r[1-2]n[01,3],b";
        unit_mutate(&seed, line, sizeof line);
        unit_mutate(&seed, list, sizeof list);
        int status = round % 2 ? hostfile_parse_line(&hosts, line, 0, &notes, &err)
                               : batch_expand_nodelist(&hosts, list, &err);
        ck_assert_int_eq(status < 0, err.message[0] != '\0');
        check_names(&hosts);
        strlist_clear(&notes);
    }
}
END_TEST

UNIT_SUITE("hosts", each_syntax_gives_the_same_hosts, a_faulty_line_is_named,
           this_machine_is_one_host_under_all_its_names, slurm_lists_expand,
           damaged_text_gives_plain_names_or_an_error)
