/* Ten hosts of two ranks, merged three at a time. Rank k takes k + 1 seconds in its host's region.
 */
#include "mpirun/gather/folder.h"
#include "mpirun/gather/tree.h"
#include "result/runfile.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HOSTS = 10, RANKS = 2 * HOSTS, FAN_IN = 3, MISSING_RANK = 5 };

static char folder[PATH_MAX];
static struct error err;

/* Odd hosts define their regions in another order, so that the numbers differ. */
static void store_rank(int number)
{
    struct result *result = result_new();
    struct folder_slot slot = {number, number - number % 2};
    snprintf(slot.host, sizeof slot.host, "h%d", number / 2);
    result->expected_ranks = RANKS;
    result_machine(result, &(struct result_machine){0}, &err);
    result_group(result, &(struct result_group){"TIME"}, &err);
    struct result_rank *rank = result_add_rank(result, number, slot.host, 0, &err);
    struct result_place *place = result_add_place(rank, PLACE_THREAD, number % 2, 0, &err);
    rank->exit_status = 0;
    for (int i = number / 2 % 2 ? 0 : 1; i < 2; i++) {
        int32_t region =
            result_region(result, &(struct result_region){i ? "all" : "odd", REGION_MARKER}, &err);
        struct result_row *row =
            result_add_row(result, place, result_path(result, RESULT_NONE, region, &err), 0, &err);
        row->calls = 1;
        row->values[ROW_TIME] = value_measured(number + 1);
    }
    char *data;
    size_t size;
    FILE *out = open_memstream(&data, &size);
    runfile_write(result, out);
    fclose(out);
    ck_assert_int_eq(folder_store(folder, &slot, data, size, &err), 0);
    free(data);
    result_free(result);
}

static struct tree plant(const char *name)
{
    struct tree tree = {folder, FAN_IN, .hosts.repeats = 1};
    snprintf(folder, sizeof folder, "%s", unit_path(name));
    for (int rank = 0; rank < RANKS; rank++)
        if (rank != MISSING_RANK)
            store_rank(rank);
    ck_assert_int_eq(raw_list_hosts(&tree.hosts, 0, &(struct strlist){(char *[]){folder}, 1}, &err),
                     0);
    ck_assert_int_eq(tree_plant(&tree, &err), 0);
    return tree;
}

static void grow(size_t level, size_t index)
{
    struct tree tree = {folder, FAN_IN};
    ck_assert_int_eq(tree_grow(&tree, level, index, &err), 0);
    tree_clear(&tree);
}

static const char *path_in_folder(const char *name)
{
    static char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void check_and_clear(struct tree *tree)
{
    struct result *result = result_new();
    struct harvest harvest = {{result}};
    char text[RANK_SET_TEXT_SIZE];
    ck_assert_int_eq(tree_harvest(tree, &harvest, &err), 0);
    ck_assert_str_eq(rank_set_text(text, &harvest.rolls->sets[ROLL_PRESENT]), "ranks 0-4,6-19");
    ck_assert_int_eq(result->expected_ranks, RANKS);
    ck_assert_uint_eq(harvest.summary.row_count, 2);
    for (size_t i = 0; i < 2; i++) {
        const struct summary_row *row = &harvest.summary.rows[i];
        const struct spread *times = &row->spreads[SUMMARY_VALUES + ROW_TIME];
        struct value values[2];
        struct total total = summary_total(&harvest.summary, row, 0, values);
        bool is_all = strcmp(result->regions[total.region].name, "all") == 0;
        struct statistics of = spread_statistics(times, &(double){0});
        ck_assert_uint_eq(total.calls, is_all ? 19 : 10);
        ck_assert(of.sum == (is_all ? 210 - 6 : 115) && of.minimum == (is_all ? 1 : 3));
        ck_assert(of.quartiles[1] == 11 && total.inclusive[ROW_TIME].number == 20);
        ck_assert_str_eq(result_string(result, times->extremes[SPREAD_HIGH][2].host),
                         is_all ? "h8" : "h7");
    }
    harvest_clear(&harvest);
    result_free(result);
    tree_uproot(tree);
    ck_assert_int_eq(access(path_in_folder("merged"), F_OK), -1);
    tree_clear(tree);
}

START_TEST(one_process_can_do_it_all)
{
    struct tree tree = plant("alone");
    check_and_clear(&tree);
}
END_TEST

START_TEST(the_root_reads_only_the_level_below_it)
{
    struct tree tree = plant("levels");
    for (size_t level = 0; tree_width(&tree, level) > 1; level++)
        for (size_t index = tree_width(&tree, level); index-- > 0;)
            grow(level, index);
    ck_assert_int_eq(unlink(path_in_folder("host-0.h0/rank-0.run")), 0);
    ck_assert_int_eq(unlink(path_in_folder("merged/0-0")), 0);
    ck_assert_int_eq(unlink(path_in_folder("merged/1-0")), 0);
    check_and_clear(&tree);
}
END_TEST

START_TEST(nodes_that_are_missing_or_damaged_are_worked_out_again)
{
    struct tree tree = plant("gaps");
    grow(0, 1);
    grow(0, 9);
    grow(1, 1);
    grow(1, 2);
    ck_assert_int_eq(truncate(path_in_folder("merged/1-2"), 400), 0);
    check_and_clear(&tree);
}
END_TEST

UNIT_SUITE("tree", one_process_can_do_it_all, the_root_reads_only_the_level_below_it,
           nodes_that_are_missing_or_damaged_are_worked_out_again)
