#include "base/keyed.h"
#include "result/summary.h"

size_t summary_spread_count(const struct result *result, int32_t group)
{
    return SUMMARY_VALUES + result_value_count(result, group) + result->groups[group].metric_count;
}

struct summary_row *summary_add(struct summary *summary, const struct summary_row *part,
                                bool has_spreads)
{
    const struct total *more = &part->total;
    size_t count = result_value_count(summary->result, more->group);
    int32_t key[] = {more->region, more->path, more->group};
    struct summary_row *row = KEYED_ELEMENT(&summary->keys, key, summary->rows, summary->row_count);
    if (!row)
        return NULL;
    struct total *total = &row->total;
    if (summary->keys.added) {
        *total = (struct total){more->region, more->group, more->path};
        total->inclusive = array_new(2 * count, sizeof *total->inclusive);
        total->exclusive = total->inclusive ? total->inclusive + count : NULL;
    }
    if (has_spreads && !row->spreads)
        row->spreads =
            array_new(summary_spread_count(summary->result, more->group), sizeof *row->spreads);
    if (!total->inclusive || (has_spreads && !row->spreads))
        return NULL;
    if (!row->columns || part->first_rank < row->first_rank) {
        row->first_rank = part->first_rank;
        row->position = part->position;
        row->machine = part->machine;
    }
    row->columns += part->columns;
    total_add_beside(total, more, count);
    return row;
}

void summary_clear(struct summary *summary)
{
    for (size_t i = 0; i < summary->row_count; i++) {
        struct summary_row *row = &summary->rows[i];
        for (size_t n = 0;
             row->spreads && n < summary_spread_count(summary->result, row->total.group); n++)
            histogram_clear(&row->spreads[n].histogram);
        free(row->spreads);
        free(row->total.inclusive);
    }
    free(summary->rows);
    keyset_clear(&summary->keys);
    *summary = (struct summary){summary->result};
}
