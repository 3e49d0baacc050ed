#include "report/view/sections.h"

#include "base/keyed.h"
#include "report/view/threads.h"

static struct section *find_section(struct sections *sections, const struct total *total,
                                    int repeat, int rank, int64_t use)
{
    int32_t key[] = {sections->tree ? total->path : total->region, total->group};
    struct section *section = KEYED_ELEMENT(&sections->keys, key, sections->items, sections->count);
    if (section && sections->keys.added)
        *section = (struct section){.group = total->group,
                                    .path = total->path,
                                    .region_number = total->region,
                                    .shelf = sections->count - 1,
                                    .first_use = {repeat, rank, use}};
    int64_t *first = section ? section->first_use : NULL;
    if (first && (repeat < first[0] || (repeat == first[0] && rank < first[1])))
        memcpy(first, (int64_t[]){repeat, rank, use}, sizeof section->first_use);
    return section;
}

static int store_cell(struct sections *sections, struct section *section,
                      const struct section_cell *cell)
{
    section->flags |= cell->total.flags;
    section->cell_count++;
    return cell_store_add(&sections->store, section->shelf, cell,
                          result_value_count(sections->result, section->group));
}

/* A place of the rank at hand, with its column. */
struct seat {
    size_t column;
    const struct result_place *place;
};

static int compare_seats(const void *left, const void *right)
{
    const struct seat *a = left, *b = right;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static long find_column(struct sections *sections, struct column_rank rank,
                        const struct result_place *place)
{
    bool pinned = place->cpu != RESULT_NONE;
    int key[] = {rank.rank, rank.occurrence, (int)(pinned ? PLACE_CPU : place->kind),
                 pinned ? place->cpu : place->thread};
    struct column *column =
        KEYED_ELEMENT(&sections->column_keys, key, sections->columns, sections->column_count);
    if (column && (sections->column_keys.added || rank.repeat < column->rank.repeat))
        *column = (struct column){rank, place->kind, place->cpu, place->thread};
    return column ? column - sections->columns : -1;
}

/* A region that was registered and never entered has nothing to show. */
static bool was_entered(const struct result *result, const struct total *total)
{
    return total->calls || total->untimed_calls || total->flags ||
           total->inclusive[ROW_TIME].number > 0 ||
           result->regions[total->region].kind == REGION_PROGRAM;
}

/* The cells of one column. Until they are stored, a cell's `column` holds its section's number. */
struct column_cells {
    struct section_cell *items;
    size_t count;
    struct totals *totals;
    size_t totals_count;
};

static void column_cells_clear(struct column_cells *cells)
{
    for (size_t i = 0; i < cells->totals_count; i++)
        totals_clear(&cells->totals[i]);
    free(cells->totals);
    free(cells->items);
}

static int add_place(struct sections *sections, struct column_cells *cells,
                     const struct result_rank *rank, const struct result_place *place,
                     struct error *err)
{
    struct totals *totals = ARRAY_APPEND(cells->totals, cells->totals_count);
    if (!totals)
        return error_no_memory(err);
    if ((sections->tree ? totals_by_path : totals_by_region)(totals, sections->result, place, err))
        return -1;
    for (const struct total *total = totals->items; total < totals->items + totals->count;
         total++) {
        if (!was_entered(sections->result, total))
            continue;
        const struct section *section =
            find_section(sections, total, rank->repeat, rank->rank, sections->uses++);
        if (!section ||
            ARRAY_PUSH(cells->items, cells->count, {section->shelf, rank->repeat, *total}))
            return error_no_memory(err);
    }
    return 0;
}

static int compare_cells(const void *left, const void *right)
{
    const struct section_cell *a = left, *b = right;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->repeat > b->repeat) - (a->repeat < b->repeat);
}

/* Most cells are in order already. */
static void sort_cells(struct section_cell *cells, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (compare_cells(&cells[i - 1], &cells[i]) > 0) {
            qsort(cells, count, sizeof *cells, compare_cells);
            return;
        }
}

static int add_column(struct sections *sections, const struct result_rank *rank,
                      const struct seat *seats, size_t count, struct error *err)
{
    SCOPED(column_cells_clear) struct column_cells cells = {0};
    for (size_t i = 0; i < count; i++)
        if (add_place(sections, &cells, rank, seats[i].place, err) < 0)
            return -1;
    sort_cells(cells.items, cells.count);
    for (size_t first = 0, end = 0; first < cells.count; first = end) {
        struct section_cell *cell = &cells.items[first];
        struct section *section = &sections->items[cell->column];
        while (end < cells.count && cells.items[end].column == cell->column)
            end++;
        if (end - first > 1 &&
            !threads_merge(cell, end - first, result_value_count(sections->result, section->group),
                           sections->result->regions[section->region_number].kind))
            section->flags |= SECTION_CROWDED;
        cell->column = seats->column;
        if (store_cell(sections, section, cell) < 0)
            return error_no_memory(err);
    }
    return 0;
}

static int count_repeat(struct sections *sections, int repeat)
{
    if (keyset_add(&sections->repeat_keys, &repeat, sizeof repeat) < 0)
        return -1;
    sections->repeats = (int)sections->repeat_keys.count;
    return 0;
}

/* How often the rank's number has come before in its repeat; -1 if memory is short. */
static int count_rank(struct sections *sections, const struct result_rank *rank)
{
    if (count_repeat(sections, rank->repeat) < 0)
        return -1;
    sections->rank_count++;
    int key[] = {rank->rank, rank->repeat};
    int *count =
        KEYED_ELEMENT(&sections->rank_keys, key, sections->occurrences, sections->occurrence_count);
    return count ? (*count)++ : -1;
}

int sections_add_rank(struct sections *sections, const struct result_rank *rank, struct error *err)
{
    struct column_rank own = {rank->rank, rank->repeat, rank->host, rank->machine,
                              count_rank(sections, rank)};
    SCOPED_FREE struct seat *seats = array_new(rank->place_count, sizeof *seats);
    if (own.occurrence < 0 || !seats)
        return error_no_memory(err);
    for (size_t i = 0; i < rank->place_count; i++) {
        long column = find_column(sections, own, &rank->places[i]);
        if (column < 0)
            return error_no_memory(err);
        seats[i] = (struct seat){column, &rank->places[i]};
    }
    qsort(seats, rank->place_count, sizeof *seats, compare_seats);
    for (size_t first = 0, end = 0; first < rank->place_count; first = end) {
        while (end < rank->place_count && seats[end].column == seats[first].column)
            end++;
        if (add_column(sections, rank, seats + first, end - first, err) < 0)
            return -1;
    }
    return 0;
}

/* A cell for each repeat. */
static int add_summary_row(struct sections *sections, const struct summary *summary,
                           const struct summary_row *row)
{
    SCOPED_FREE struct value *values =
        array_new(2 * result_value_count(summary->result, row->group), sizeof *values);
    for (size_t run = 0; values && run < row->run_count; run++) {
        const struct summary_origin *first = &row->runs[run].origin;
        struct section_cell cell = {first->machine, first->repeat,
                                    summary_total(summary, row, run, values)};
        struct section *section =
            find_section(sections, &cell.total, first->repeat, first->rank, first->position);
        if (!section || store_cell(sections, section, &cell) < 0 ||
            count_repeat(sections, first->repeat) < 0)
            return -1;
        section->summary = row;
    }
    return values ? 0 : -1;
}

/* Each machine has a column, since formulas need its clock. */
int sections_add_summary(struct sections *sections, const struct summary *summary,
                         struct error *err)
{
    sections->repeats = 1;
    for (size_t i = 0; i < summary->result->machine_count; i++)
        if (ARRAY_PUSH(sections->columns, sections->column_count, {.rank.machine = (int32_t)i}) < 0)
            return error_no_memory(err);
    for (size_t i = 0; i < summary->row_count; i++)
        if (add_summary_row(sections, summary, &summary->rows[i]) < 0)
            return error_no_memory(err);
    return 0;
}

static int compare_columns(const void *left, const void *right, void *columns)
{
    size_t first = *(const size_t *)left, second = *(const size_t *)right;
    const struct column_rank *a = &((struct column *)columns)[first].rank;
    const struct column_rank *b = &((struct column *)columns)[second].rank;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->occurrence != b->occurrence)
        return a->occurrence < b->occurrence ? -1 : 1;
    return (first > second) - (first < second);
}

static int order_columns(struct sections *sections)
{
    size_t count = sections->column_count;
    SCOPED_FREE size_t *order = array_new(count, sizeof *order);
    SCOPED_FREE struct column *former = array_new(count, sizeof *former);
    if (!order || !former || !(sections->column_positions = array_new(count, sizeof *order)))
        return -1;
    for (size_t i = 0; i < count; i++) {
        order[i] = i;
        former[i] = sections->columns[i];
    }
    qsort_r(order, count, sizeof *order, compare_columns, former);
    for (size_t i = 0; i < count; i++) {
        sections->columns[i] = former[order[i]];
        sections->column_positions[order[i]] = i;
    }
    return 0;
}

static void clear_keys(struct sections *sections)
{
    keyset_clear(&sections->keys);
    keyset_clear(&sections->column_keys);
    keyset_clear(&sections->rank_keys);
    keyset_clear(&sections->repeat_keys);
}

int sections_finish(struct sections *sections, struct error *err)
{
    clear_keys(sections);
    for (size_t i = 0; i < sections->count; i++)
        sections->items[i].region = &sections->result->regions[sections->items[i].region_number];
    return order_columns(sections) < 0 || order_and_name(sections->items, sections->count,
                                                         sections->result, sections->tree) < 0
               ? error_no_memory(err)
               : 0;
}

int sections_build(struct sections *sections, const struct result *result, bool tree,
                   struct error *err)
{
    *sections = (struct sections){result, tree};
    for (size_t i = 0; i < result->rank_count; i++)
        if (sections_add_rank(sections, &result->ranks[i], err) < 0)
            return -1;
    return sections_finish(sections, err);
}

int sections_load_cells(const struct sections *sections, const struct section *section,
                        struct section_cells *cells, struct error *err)
{
    if (cell_store_load(&sections->store, section->shelf,
                        result_value_count(sections->result, section->group), cells, err) < 0)
        return -1;
    for (size_t i = 0; i < cells->count; i++)
        cells->items[i].column = sections->column_positions[cells->items[i].column];
    sort_cells(cells->items, cells->count);
    return 0;
}

void sections_clear(struct sections *sections)
{
    for (size_t i = 0; i < sections->count; i++)
        free(sections->items[i].name);
    free(sections->items);
    free(sections->columns);
    free(sections->column_positions);
    free(sections->occurrences);
    cell_store_clear(&sections->store);
    clear_keys(sections);
    *sections = (struct sections){0};
}

bool sections_are_ranked(const struct sections *sections)
{
    return sections->result->expected_ranks > 0 || sections->rank_count > (size_t)sections->repeats;
}

void column_label(char label[static COLUMN_LABEL_SIZE], const struct sections *sections,
                  const struct column *column)
{
    bool ranked = sections_are_ranked(sections);
    int used = 0;
    const char *host = result_string(sections->result, column->rank.host);
    if (ranked)
        used = snprintf(label, COLUMN_LABEL_SIZE,
                        "%.*s:%d:", (int)fmin((double)strcspn(host, "."), UINT8_MAX), host,
                        column->rank.rank);
    if (column->cpu != RESULT_NONE)
        snprintf(label + used, COLUMN_LABEL_SIZE - used, "%s%d", ranked ? "" : "HWThread ",
                 column->cpu);
    else if (column->kind == PLACE_THREAD)
        snprintf(label + used, COLUMN_LABEL_SIZE - used, "%s%d", ranked ? "T" : "Thread ",
                 column->thread);
    else
        snprintf(label + used, COLUMN_LABEL_SIZE - used, "%s", ranked ? "all" : "Process");
}
