#include "report/digest/curves.h"

#include "base/array.h"
#include "result/flat.h"
#include "result/metrics.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 500000, FEWEST_POINTS = 50, MOST_POINTS = 1000 };

static int store_point(struct curve *curve, size_t index, const struct result *result,
                       const struct result_rank *rank, const struct value *rows, struct error *err)
{
    const struct result_group *group = &result->groups[curve->group];
    SCOPED_FREE struct value *metrics =
        array_new(curve->place_count * group->metric_count, sizeof *metrics);
    if (!metrics)
        return error_no_memory(err);
    if (metrics_evaluate_rows(result, curve->group, rank, rows, curve->place_count, metrics, err) <
        0)
        return -1;
    struct value *next = &curve->values[index];
    for (size_t place = 0; place < curve->place_count; place++) {
        const struct value *counts = rows + place * result_value_count(result, curve->group);
        long double time = value_number(counts[ROW_TIME]);
        for (size_t i = 0; i < group->event_count; i++, next += curve->point_count)
            if (time > 0) {
                *next = counts[ROW_EVENTS + i];
                next->number /= time;
            }
        for (size_t i = 0; i < group->metric_count; i++, next += curve->point_count)
            *next = metrics[place * group->metric_count + i];
    }
    return 0;
}

static int fill_curve(struct curve *curve, const struct result *result,
                      const struct result_rank *rank, struct error *err)
{
    size_t count = result_value_count(result, curve->group) * curve->place_count, seen = 0;
    SCOPED_FREE struct value *sums = array_new(count, sizeof *sums);
    if (!sums || !curve->ends || !curve->values)
        return error_no_memory(err);
    for (size_t i = 0; i < rank->interval_count; i++) {
        const struct result_interval *interval = &rank->intervals[i];
        if (interval->group != curve->group)
            continue;
        size_t index = seen / curve->intervals_per_point;
        if (seen++ % curve->intervals_per_point == 0)
            memcpy(sums, interval->values, count * sizeof *sums);
        else
            for (size_t j = 0; j < count; j++)
                value_add(&sums[j], interval->values[j]);
        curve->ends[index] = interval->end;
        bool complete = seen % curve->intervals_per_point == 0;
        if (complete && store_point(curve, index, result, rank, sums, err) < 0)
            return -1;
    }
    bool rest = seen % curve->intervals_per_point;
    return rest ? store_point(curve, curve->point_count - 1, result, rank, sums, err) : 0;
}

/* How many points a timeline with this many lines gets, so that all ranks and groups fit. */
static size_t point_allowance(const struct result *result, size_t lines)
{
    size_t ranks = result->expected_ranks > 0 ? result->expected_ranks : 1;
    size_t points = MOST_VALUES / ranks / result->group_count / lines;
    return points < FEWEST_POINTS ? FEWEST_POINTS : points > MOST_POINTS ? MOST_POINTS : points;
}

int curves_add(struct curves *curves, const struct result *result, const struct result_rank *rank,
               size_t first_place, struct error *err)
{
    for (int32_t group = 0; rank->interval_count && (size_t)group < result->group_count; group++) {
        const struct result_group *definition = &result->groups[group];
        size_t lines = rank->place_count * (definition->event_count + definition->metric_count);
        size_t intervals = 0;
        for (size_t i = 0; i < rank->interval_count; i++)
            intervals += rank->intervals[i].group == group;
        if (!intervals || !lines)
            continue;
        if (curves->value_count >= MOST_VALUES) {
            curves->omitted++;
            continue;
        }
        size_t step = (intervals - 1) / point_allowance(result, lines) + 1;
        size_t points = (intervals - 1) / step + 1;
        struct curve *curve = ARRAY_APPEND(curves->items, curves->count);
        if (!curve)
            return error_no_memory(err);
        *curve = (struct curve){.group = group,
                                .first_place = first_place,
                                .place_count = rank->place_count,
                                .point_count = points,
                                .intervals_per_point = step,
                                .ends = calloc(points, sizeof(double)),
                                .values = calloc(points * lines, sizeof(struct value))};
        curves->value_count += points * lines;
        if (fill_curve(curve, result, rank, err) < 0)
            return -1;
    }
    return 0;
}

void curves_clear(struct curves *curves)
{
    for (size_t i = 0; i < curves->count; i++) {
        free(curves->items[i].ends);
        free(curves->items[i].values);
    }
    free(curves->items);
    *curves = (struct curves){0};
}
