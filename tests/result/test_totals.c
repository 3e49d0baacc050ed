#include "result/flat.h"
#include "result/metrics.h"
#include "result/statistics.h"
#include "tests/result/sample.h"
#include "tests/support/unit.h"

#include <string.h>

static struct error err;

static void assert_total(const struct result *result, const struct total *total, const char *name,
                         uint64_t calls, double inclusive, double exclusive)
{
    ck_assert_str_eq(result->regions[total->region].name, name);
    ck_assert_int_eq(total->calls, calls);
    ck_assert_ldouble_eq(value_number(total->inclusive[ROW_TIME]), inclusive);
    ck_assert_ldouble_eq(value_number(total->exclusive[ROW_TIME]), exclusive);
}

START_TEST(recursion_counts_every_call_and_the_outermost_time)
{
    struct totals totals;
    struct result *result = sample_result();
    struct result_place *place = sample_place(result, 0, 0);
    sample_row(result, place, "main", 1, 20, 0, 0, 0);
    sample_row(result, place, "main/f", 1, 10, 0, 0, 0);
    sample_row(result, place, "main/f/g", 2, 8, 0, 0, 0);
    sample_row(result, place, "main/f/g/f", 4, 5, 0, 0, 0);
    sample_row(result, place, "main/g", 1, 3, 0, 0, 0);
    ck_assert_int_eq(totals_by_region(&totals, result, place, &err), 0);
    ck_assert_int_eq(totals.count, 3);
    assert_total(result, &totals.items[0], "main", 1, 20, 7);
    assert_total(result, &totals.items[1], "f", 5, 10, 2 + 5);
    assert_total(result, &totals.items[2], "g", 3, 8 + 3, 3 + 3);
    ck_assert_int_eq(totals.items[0].child_calls, 2);
    totals_clear(&totals);
    result_free(result);
}
END_TEST

START_TEST(what_is_left_of_an_open_or_overlapped_marker_is_unknown)
{
    struct totals totals;
    struct result *result = sample_result();
    struct result_place *place = sample_place(result, 0, 0);
    sample_row(result, place, "a", 1, 4, 0, 0, 0);
    sample_row(result, place, "a/b", 1, 3, 0, 0, 0)->flags = ROW_OVERLAPPED;
    sample_row(result, place, "c", 0, 0, 0, 0, 0)->flags = ROW_OPEN;
    sample_row(result, place, "c/c", 2, 1, 0, 0, 0);
    ck_assert_int_eq(totals_by_region(&totals, result, place, &err), 0);
    ck_assert_int_eq(totals.items[0].exclusive[ROW_TIME].state, VALUE_ABSENT);
    assert_total(result, &totals.items[1], "b", 1, 3, 3);
    assert_total(result, &totals.items[2], "c", 2, 1, 1);
    totals_clear(&totals);
    result_free(result);
}
END_TEST

START_TEST(a_shared_count_is_seen_by_its_unit_and_counted_once)
{
    struct result *result = sample_result();
    static const double reads[] = {100, -1, 400, -1};
    struct metric_input columns[4];
    struct value metrics[4][3];
    for (int cpu = 0; cpu < 4; cpu++) {
        struct result_row *row = sample_row(result, sample_place(result, 0, cpu), NULL, 1, 2, 800,
                                            reads[cpu], cpu ? 400 : NAN);
        row->values[ROW_EVENTS + 1].unit = cpu / 2;
        columns[cpu] = (struct metric_input){result->ranks, row->values};
    }
    ck_assert_int_eq(metrics_evaluate(result, 0, columns, 4, metrics[0], &err), 0);
    ck_assert_str_eq(result_string(result, metrics[0][0].reason), "no PMU");
    ck_assert_ldouble_eq(metrics[1][0].number, 0.5);
    ck_assert_int_eq(metrics[1][1].state, VALUE_ELSEWHERE);
    ck_assert_ldouble_eq(metrics[1][2].number, 8);
    ck_assert_ldouble_eq(metrics[3][2].number, 2);
    struct statistics of = statistics_of(&metrics[0][1], 4, 3, (long double[4]){0});
    ck_assert(of.count == 2 && of.sum == 250 && of.minimum == 50 && of.mean == 125);
    result_free(result);
}
END_TEST

START_TEST(quartiles_are_of_the_numbers_not_of_their_text)
{
    struct value values[] = {value_measured(100), value_measured(9), value_absent(0),
                             value_measured(20),  value_measured(3), value_measured(1000)};
    long double room[6];
    struct statistics of = statistics_of(values, 6, 1, room);
    ck_assert(of.quartiles[0] == 3 && of.quartiles[1] == 20 && of.quartiles[2] == 100);
    ck_assert(of.minimum == 3 && of.maximum == 1000);
    of = statistics_of(&values[2], 1, 1, room);
    ck_assert(!of.count && isnan(of.sum));
}
END_TEST

START_TEST(a_group_with_a_faulty_formula_is_refused)
{
    struct result *result = sample_result();
    struct result_metric metric = {"Rate", "PMC0/time"};
    ck_assert_int_eq(result_group(result, &(struct result_group){"X", NULL, 0, &metric, 1}, &err),
                     -1);
    ck_assert_ptr_nonnull(strstr(err.message, "metric 'Rate'"));
    ck_assert_int_eq(result_group(result, &(struct result_group){"TIME"}, &err), 1);
    ck_assert_int_eq(result_group(result, &(struct result_group){"TIME"}, &err), 1);
    result_free(result);
}
END_TEST

UNIT_SUITE("totals", recursion_counts_every_call_and_the_outermost_time,
           what_is_left_of_an_open_or_overlapped_marker_is_unknown,
           a_shared_count_is_seen_by_its_unit_and_counted_once,
           quartiles_are_of_the_numbers_not_of_their_text, a_group_with_a_faulty_formula_is_refused)
