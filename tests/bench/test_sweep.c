#include "bench/sweep/sweep.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* `expected` has THREADS:BYTES for each point. The kernel is copy, which steps by 64 bytes. */
static void expect_points(const char *what, const char *workgroup, const char *expected)
{
    struct error err;
    struct topology *topology = synthetic_topology("pack:1 core:8 pu:1", &err);
    struct workgroup group = {0};
    struct strlist notes = {0};
    struct sweep sweep = {{topology, kernel_find("copy"), &group, 1}};
    ck_assert_int_eq(workgroup_parse(&group, workgroup, sweep.order.kernel, topology, &notes, &err),
                     0);
    ck_assert_int_eq(sweep_choose(&sweep, what, &err), 0);
    ck_assert_int_eq(sweep_plan(&sweep, &err), 0);
    char text[512], *end = text;
    for (size_t i = 0; i < sweep.point_count; i++)
        end += snprintf(end, 32, " %zu:%" PRIu64, sweep.points[i].threads, sweep.points[i].bytes);
    ck_assert_str_eq(text + 1, expected);
    free(sweep.points);
    strlist_clear(&notes);
    workgroup_clear(&group);
    topology_free(topology);
}

START_TEST(a_sweep_ends_at_its_work_group)
{
    expect_points("size", "N:16KiB:2", "2:4096 2:6144 2:8192 2:12288 2:16384");
    expect_points("size", "N:4160B:1", "1:2048 1:3072 1:4160");
    expect_points("size", "N:64B:1", "1:64");
    expect_points("threads", "N:768B:4", "1:768 2:768 3:768 4:768");
    expect_points("size,threads", "N:6KiB:6",
                  "1:2048 1:3072 1:4096 1:6144 2:4096 2:6144 4:6144 6:6144");
}
END_TEST

UNIT_SUITE("sweep", a_sweep_ends_at_its_work_group)
