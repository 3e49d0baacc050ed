#include "report/html/selection.h"

#include "base/array.h"

/* In places. A browser stays quick with their sum. */
enum { EVENLY_SPREAD = 12288, STANDING_OUT = 4096 };

static int weightier_first(const void *left, const void *right, void *entries)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    double x = ((const struct entry *)entries)[a].time, y = ((const struct entry *)entries)[b].time;
    return x != y ? (x > y ? -1 : 1) : (a > b) - (a < b);
}

/* Multiples of the golden ratio spread evenly, and fall in with no socket's or host's period. */
static bool is_among_share(int rank, double share)
{
    static const uint32_t GOLDEN_FRACTION = 0x9e3779b9;
    return (uint32_t)rank * GOLDEN_FRACTION < share * 0x1p32;
}

/* Adds the numbers of the ranks with a row's extreme times. */
static int add_extremes(struct rank_set *numbers, const struct digest *digest, size_t row,
                        struct error *err)
{
    SCOPED(cell_reader_clear) struct cell_reader reader = digest_row_cells(digest, row);
    SCOPED_FREE struct value *values = array_new(2 * reader.value_count, sizeof *values);
    struct spread spreads[2] = {0};
    struct section_cell cell;
    int status = values ? 1 : error_no_memory(err);
    while (status > 0 && (status = cell_reader_next(&reader, &cell, values, err)) > 0)
        for (size_t i = 0; i < ARRAY_LENGTH(spreads); i++) {
            struct value time = (i ? cell.total.inclusive : cell.total.exclusive)[ROW_TIME];
            int rank = lineup_rank_of(&digest->lineup, cell.column)->rank;
            if (time.state == VALUE_MEASURED)
                spread_add(&spreads[i], (struct spread_point){time.number, rank});
        }
    for (const struct spread *it = spreads; status == 0 && it < spreads + ARRAY_LENGTH(spreads);
         it++)
        for (enum spread_end end = 0; end < SPREAD_ENDS; end++)
            for (size_t i = 0; i < spread_extreme_count(it); i++) {
                int32_t rank = it->extremes[end][i].rank;
                if (rank_set_add(numbers, (struct rank_range){rank, rank}) < 0)
                    return error_no_memory(err);
            }
    return status;
}

static int find_standing_out(struct rank_set *numbers, const struct selection *selection,
                             const struct digest *digest, struct error *err)
{
    const struct lineup *lineup = &digest->lineup;
    size_t most = STANDING_OUT * rank_set_size(&lineup->numbers) / lineup->place_count;
    for (size_t i = 0; i < digest->summary.row_count && rank_set_size(numbers) <= most; i++)
        if (add_extremes(numbers, digest, selection->rows[i], err) < 0)
            return -1;
    return 0;
}

int selection_make(struct selection *selection, const struct digest *digest, struct error *err)
{
    const struct lineup *lineup = &digest->lineup;
    SCOPED(rank_set_clear) struct rank_set standing_out = {0};
    *selection = (struct selection){array_new(digest->entry_count, sizeof *selection->rows),
                                    array_new(lineup->rank_count, sizeof *selection->ranks),
                                    array_new(lineup->place_count, sizeof *selection->places)};
    if (!selection->rows || !selection->ranks || !selection->places ||
        lineup_tenancy(lineup, &selection->tenancy) < 0)
        return error_no_memory(err);
    for (size_t i = 0; i < digest->entry_count; i++)
        selection->rows[i] = i;
    qsort_r(selection->rows, digest->entry_count, sizeof *selection->rows, weightier_first,
            digest->entries);

    bool is_thinned = lineup->place_count > EVENLY_SPREAD + STANDING_OUT;
    double share = is_thinned ? EVENLY_SPREAD / (double)lineup->place_count : 1;
    if (is_thinned && find_standing_out(&standing_out, selection, digest, err) < 0)
        return -1;
    int32_t next = 0;
    for (size_t i = 0; i < lineup->rank_count; i++) {
        int rank = lineup->ranks[i].rank;
        bool is_shown = is_among_share(rank, share) || rank_set_has(&standing_out, rank);
        selection->ranks[i] = is_shown ? next++ : RESULT_NONE;
    }
    for (size_t i = 0; i < lineup->place_count; i++)
        selection->places[i] = selection->ranks[lineup->places[i].rank] == RESULT_NONE
                                   ? RESULT_NONE
                                   : (int32_t)selection->place_count++;
    return 0;
}

void selection_clear(struct selection *selection)
{
    free(selection->rows);
    free(selection->ranks);
    free(selection->places);
    *selection = (struct selection){0};
}
