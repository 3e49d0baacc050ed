/* Packed values, histograms and spreads, against plain arrays. */
#include "base/array.h"
#include "result/summary.h"
#include "tests/support/unit.h"

#include <float.h>
#include <string.h>

START_TEST(values_survive_packing)
{
    const struct value values[] = {value_measured(0),
                                   value_measured(UINT64_MAX),
                                   value_measured(0x1p53L + 1),
                                   value_measured(-7),
                                   value_measured(DBL_MAX),
                                   value_measured(0.1),
                                   value_absent(12),
                                   value_elsewhere(-3),
                                   {1 + 0x1p-63L, 0.25F, 5, 1.5F, 0, VALUE_MEASURED}};
    struct value read[ARRAY_LENGTH(values)];
    struct packed packed = {0};
    pack_values(&packed, values, ARRAY_LENGTH(values));
    struct unpacker from = {packed.bytes, packed.bytes + packed.size};
    unpack_values(&from, read, ARRAY_LENGTH(values));
    ck_assert(!from.failed && from.at == from.end);
    for (size_t i = 0; i < ARRAY_LENGTH(values); i++)
        ck_assert(read[i].number == values[i].number && read[i].state == values[i].state &&
                  read[i].coverage == values[i].coverage && read[i].unit == values[i].unit &&
                  read[i].span == values[i].span && read[i].reason == values[i].reason);
    from = (struct unpacker){packed.bytes, packed.bytes + packed.size - 1};
    unpack_values(&from, read, ARRAY_LENGTH(values));
    ck_assert(from.failed);
    packed_clear(&packed);
}
END_TEST

enum { NUMBERS = 20000 };

/* Close together, of both signs, and with a few that are far off. */
static double number_at(size_t index)
{
    double near = 100 + (double)(index * 7919 % NUMBERS) / NUMBERS;
    return index % 1000 == 0 ? near * 1e9 : index % 10 == 0 ? -near : near;
}

/* Each `step` numbers make a part, and the parts are merged from the last or from the first. */
static struct spread spread_in_parts(size_t step, bool backwards)
{
    static double numbers[NUMBERS];
    struct spread all = {0};
    for (size_t done = 0; done < NUMBERS; done += step) {
        struct spread part = {0};
        for (size_t i = 0; i < step; i++) {
            size_t index = backwards ? NUMBERS - 1 - done - i : done + i;
            numbers[i] = number_at(index);
            spread_add(&part, (struct spread_point){numbers[i], (int32_t)index});
        }
        ck_assert_int_eq(histogram_add(&part.histogram, numbers, step), 0);
        ck_assert_int_eq(spread_merge(&all, &part), 0);
        histogram_clear(&part.histogram);
    }
    return all;
}

START_TEST(spreads_merge_in_any_order)
{
    struct spread first = spread_in_parts(NUMBERS, false), second = spread_in_parts(100, true);
    ck_assert_uint_le(first.histogram.count, HISTOGRAM_BUCKETS);
    ck_assert_uint_eq(first.histogram.count, second.histogram.count);
    ck_assert_mem_eq(first.histogram.buckets, second.histogram.buckets,
                     first.histogram.count * sizeof *first.histogram.buckets);
    for (enum spread_end end = 0; end < SPREAD_ENDS; end++)
        for (size_t i = 0; i < SPREAD_EXTREMES; i++)
            ck_assert_int_eq(first.extremes[end][i].rank, second.extremes[end][i].rank);
    histogram_clear(&first.histogram);
    histogram_clear(&second.histogram);
}
END_TEST

START_TEST(percentiles_are_within_their_stated_error)
{
    static struct value values[NUMBERS];
    static long double sorted[NUMBERS];
    double error;
    for (size_t i = 0; i < NUMBERS; i++)
        values[i] = value_measured(number_at(i));
    struct statistics exact = statistics_of(values, NUMBERS, 1, sorted);
    struct spread spread = spread_in_parts(50, false);
    struct statistics estimated = spread_statistics(&spread, &error);
    ck_assert(estimated.minimum == exact.minimum && estimated.maximum == exact.maximum);
    ck_assert(spread.extremes[SPREAD_HIGH][2].number == sorted[NUMBERS - 3]);
    ck_assert_double_lt(error, 1e-4);
    for (size_t i = 0; i < ARRAY_LENGTH(exact.quartiles); i++)
        ck_assert(fabsl(estimated.quartiles[i] - exact.quartiles[i]) <=
                  error * estimated.quartiles[i]);
    histogram_clear(&spread.histogram);
}
END_TEST

UNIT_SUITE("summary", values_survive_packing, spreads_merge_in_any_order,
           percentiles_are_within_their_stated_error)
