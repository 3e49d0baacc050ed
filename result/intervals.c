#include "result/intervals.h"

#include <string.h>

/* `earlier` and `seconds` are the times that the sum and the value cover. */
static void add_value(struct value *sum, struct value value, bool is_shared, double earlier,
                      double seconds)
{
    if (sum->state == VALUE_ABSENT)
        return;
    /* A shared value that covers no time is a gauge, whose total is its last reading. */
    if (value.state != VALUE_MEASURED || (is_shared && value.span == 0)) {
        *sum = value;
        return;
    }
    sum->number += value.number;
    sum->span += value.span;
    if (sum->coverage != value.coverage && earlier + seconds > 0)
        sum->coverage =
            (float)((sum->coverage * earlier + value.coverage * seconds) / (earlier + seconds));
}

static void add_to_row(const struct result *result, struct result_row *row,
                       const struct value *values)
{
    const struct result_group *group = &result->groups[row->group];
    double earlier = (double)row->values[ROW_TIME].number;
    for (size_t i = 0; i < result_value_count(result, row->group); i++)
        add_value(&row->values[i], values[i],
                  i >= ROW_EVENTS && group->events[i - ROW_EVENTS].shared, earlier,
                  (double)values[ROW_TIME].number);
}

static int add_to_place(struct result *result, struct result_place *place, int32_t group,
                        const struct value *values, struct error *err)
{
    for (size_t i = 0; i < place->row_count; i++) {
        if (place->rows[i].group == group) {
            add_to_row(result, &place->rows[i], values);
            return 0;
        }
    }
    int32_t path = result_program_path(result, err);
    struct result_row *row = path < 0 ? NULL : result_add_row(result, place, path, group, err);
    if (!row)
        return -1;
    row->calls = 1;
    memcpy(row->values, values, result_value_count(result, group) * sizeof *values);
    return 0;
}

int intervals_add_up(struct result *result, struct result_rank *rank, struct error *err)
{
    for (size_t i = 0; i < rank->interval_count; i++) {
        const struct result_interval *interval = &rank->intervals[i];
        size_t width = result_value_count(result, interval->group);
        for (size_t place = 0; place < rank->place_count; place++)
            if (add_to_place(result, &rank->places[place], interval->group,
                             interval->values + place * width, err) < 0)
                return -1;
    }
    return 0;
}
