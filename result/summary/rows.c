#include "base/keyed.h"
#include "result/summary.h"

size_t summary_spread_count(const struct result *result, int32_t group)
{
    return SUMMARY_VALUES + result_value_count(result, group) + result->groups[group].metric_count;
}

size_t summary_find_run(const struct summary_row *row, int32_t repeat)
{
    for (size_t run = row->run_count; run-- > 0;)
        if (row->runs[run].origin.repeat == repeat)
            return run;
    return row->run_count;
}

struct total summary_total(const struct summary *summary, const struct summary_row *row, size_t run,
                           struct value *values)
{
    const struct summary_run *from = &row->runs[run];
    size_t count = result_value_count(summary->result, row->group);
    struct total total = {row->region, row->group, row->path};
    unpack_total(&(struct unpacker){from->total, from->total + from->size}, &total, values, count);
    if (total.exclusive == values)
        total.exclusive = memcpy(values + count, values, count * sizeof *values);
    return total;
}

static int store_total(struct summary *summary, struct summary_run *run, const struct total *total)
{
    struct packed *packing = &summary->packing;
    packing->size = 0;
    pack_total(packing, total, result_value_count(summary->result, total->group));
    unsigned char *bytes = packing->failed             ? NULL
                           : packing->size > run->size ? realloc(run->total, packing->size)
                                                       : run->total;
    if (!bytes)
        return -1;
    run->total = memcpy(bytes, packing->bytes, packing->size);
    run->size = packing->size;
    return 0;
}

static int add_run(struct summary *summary, struct summary_row *row, const struct total *part,
                   struct summary_origin origin)
{
    struct summary_run run = {origin};
    if (store_total(summary, &run, part) == 0 && ARRAY_PUSH(row->runs, row->run_count, run) == 0)
        return 0;
    free(run.total);
    return -1;
}

static int add_to_run(struct summary *summary, struct summary_row *row, size_t run,
                      const struct total *part, struct summary_origin origin)
{
    size_t count = result_value_count(summary->result, row->group);
    while (summary->value_room < 2 * count)
        if (!ARRAY_APPEND(summary->values, summary->value_room))
            return -1;
    if (origin.rank < row->runs[run].origin.rank)
        row->runs[run].origin = origin;
    struct total sum = summary_total(summary, row, run, summary->values);
    total_add_beside(&sum, part, count);
    return store_total(summary, &row->runs[run], &sum);
}

struct summary_row *summary_add(struct summary *summary, const struct total *part,
                                struct summary_origin origin)
{
    int32_t key[] = {part->region, part->path, part->group};
    struct summary_row *row = KEYED_ELEMENT(&summary->keys, key, summary->rows, summary->row_count);
    if (!row)
        return NULL;
    if (summary->keys.added)
        *row = (struct summary_row){part->region, part->group, part->path};
    row->flags |= part->flags;
    size_t run = summary_find_run(row, origin.repeat);
    int status = run == row->run_count ? add_run(summary, row, part, origin)
                                       : add_to_run(summary, row, run, part, origin);
    return status < 0 ? NULL : row;
}

struct spread *summary_spreads(const struct summary *summary, struct summary_row *row)
{
    if (!row->spreads)
        row->spreads =
            array_new(summary_spread_count(summary->result, row->group), sizeof *row->spreads);
    return row->spreads;
}

void summary_clear(struct summary *summary)
{
    for (size_t i = 0; i < summary->row_count; i++) {
        struct summary_row *row = &summary->rows[i];
        for (size_t n = 0; row->spreads && n < summary_spread_count(summary->result, row->group);
             n++)
            histogram_clear(&row->spreads[n].histogram);
        for (size_t run = 0; run < row->run_count; run++)
            free(row->runs[run].total);
        free(row->spreads);
        free(row->runs);
    }
    free(summary->rows);
    free(summary->values);
    packed_clear(&summary->packing);
    keyset_clear(&summary->keys);
    *summary = (struct summary){summary->result};
}
