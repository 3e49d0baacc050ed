#include "report/view/sections.h"

#include "base/keyed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A longer path's name starts with its number, so that names do not grow with the depth. */
enum { MOST_FRAMES_IN_A_NAME = 32 };

struct sections_builder {
    struct sections *sections;
    bool tree;
    struct keyset columns, keys;
};

/* `ordinal` counts the ranks of one repeat. */
static long find_column(struct sections_builder *builder, size_t ordinal,
                        const struct result_rank *rank, const struct result_place *place)
{
    struct sections *sections = builder->sections;
    bool pinned = place->cpu != RESULT_NONE;
    long key[] = {(long)ordinal, pinned ? PLACE_CPU : place->kind,
                  pinned ? place->cpu : place->thread};
    struct column *column =
        KEYED_ELEMENT(&builder->columns, key, sections->columns, sections->column_count);
    if (column && builder->columns.added)
        *column = (struct column){rank, place};
    return column ? column - sections->columns : -1;
}

static int add_cell(struct sections_builder *builder, struct section_cell cell)
{
    struct sections *sections = builder->sections;
    const struct total *total = &cell.total;
    int32_t key[] = {builder->tree ? total->path : total->region, total->group};
    struct section *section = KEYED_ELEMENT(&builder->keys, key, sections->items, sections->count);
    if (!section)
        return -1;
    section->region = &sections->result->regions[total->region];
    section->group = total->group;
    section->path = total->path;
    section->flags |= total->flags;
    return ARRAY_PUSH(section->cells, section->cell_count, cell);
}

/* A region that was registered and never entered has nothing to show. */
static bool was_entered(const struct result *result, const struct total *total)
{
    return total->calls || total->untimed_calls || total->flags ||
           total->inclusive[ROW_TIME].number > 0 ||
           result->regions[total->region].kind == REGION_PROGRAM;
}

static int add_place(struct sections_builder *builder, size_t ordinal,
                     const struct result_rank *rank, const struct result_place *place,
                     struct error *err)
{
    struct sections *sections = builder->sections;
    SCOPED(totals_clear) struct totals totals = {0};
    long column = find_column(builder, ordinal, rank, place);
    struct value **storage = ARRAY_APPEND(sections->storage, sections->storage_count);
    if (column < 0 || !storage)
        return error_no_memory(err);
    if ((builder->tree ? totals_by_path : totals_by_region)(&totals, sections->result, place, err))
        return -1;
    *storage = totals.storage;
    totals.storage = NULL;
    for (size_t i = 0; i < totals.count; i++)
        if (was_entered(sections->result, &totals.items[i]) &&
            add_cell(builder, (struct section_cell){column, rank->repeat, totals.items[i]}) < 0)
            return error_no_memory(err);
    return 0;
}

static int compare_cells(const void *left, const void *right)
{
    const struct section_cell *a = left, *b = right;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->repeat > b->repeat) - (a->repeat < b->repeat);
}

static bool has_span(struct value time)
{
    return time.span > 0 || time.number == 0;
}

/* The CPU's runtime is the sum of its threads' parts of it, if those are known. */
static void take_time_from_span(struct value *time, bool is_known)
{
    if (time->state == VALUE_MEASURED)
        *time = is_known ? value_measured(time->span) : value_absent(0);
}

/* Where a function's threads overlap, its exclusive time is the slowest's, as between columns. */
static void share_function_time(struct total *sum, long double longest_exclusive)
{
    static const long double LEAST_APART = 0.99L;
    struct value *inclusive = &sum->inclusive[ROW_TIME];
    if (inclusive->state != VALUE_MEASURED || inclusive->span >= LEAST_APART * inclusive->number)
        return;
    sum->exclusive[ROW_TIME].number = longest_exclusive;
    inclusive->number = fmaxl(inclusive->span, longest_exclusive);
}

/* Adds up the threads that share a CPU, and so its column. Returns whether its runtime is known. */
static bool merge_threads(struct section_cell *cells, size_t count, size_t value_count,
                          enum region_kind kind)
{
    struct total *sum = &cells->total;
    size_t timed = 0;
    bool has_inclusive = true, has_exclusive = true;
    long double longest_exclusive = 0;
    for (size_t i = 0; i < count; i++) {
        timed += cells[i].total.inclusive[ROW_TIME].state == VALUE_MEASURED;
        has_inclusive &= has_span(cells[i].total.inclusive[ROW_TIME]);
        has_exclusive &= has_span(cells[i].total.exclusive[ROW_TIME]);
        longest_exclusive = fmaxl(longest_exclusive, cells[i].total.exclusive[ROW_TIME].number);
        if (i > 0)
            total_add(sum, &cells[i].total, value_count);
    }
    if (kind == REGION_FUNCTION && timed > 1 && has_inclusive)
        share_function_time(sum, longest_exclusive);
    if (kind != REGION_MARKER || timed < 2)
        return true;
    take_time_from_span(&sum->inclusive[ROW_TIME], has_inclusive);
    take_time_from_span(&sum->exclusive[ROW_TIME], has_exclusive);
    return has_inclusive;
}

static void merge_cells(struct section *section, size_t value_count)
{
    struct section_cell *cells = section->cells;
    size_t kept = 0;
    qsort(cells, section->cell_count, sizeof *cells, compare_cells);
    for (size_t first = 0, end = 0; first < section->cell_count; first = end) {
        while (end < section->cell_count && compare_cells(&cells[first], &cells[end]) == 0)
            end++;
        if (!merge_threads(cells + first, end - first, value_count, section->region->kind))
            section->flags |= SECTION_CROWDED;
        cells[kept++] = cells[first];
    }
    section->cell_count = kept;
}

static void write_path(FILE *out, const struct result *result, int32_t path, int frames)
{
    const struct result_path *last = &result->paths[path];
    if (last->parent != RESULT_NONE) {
        if (frames > 1)
            write_path(out, result, last->parent, frames - 1);
        else
            fprintf(out, "(path %d)", last->parent);
        fputs(" => ", out);
    }
    fputs(result->regions[last->region].name, out);
}

/* Static functions of different files can have one name; later ones are told apart. */
static int name_section(struct section *section, const struct result *result, struct keyset *taken)
{
    size_t size, known = taken->count;
    FILE *out = open_memstream(&section->name, &size);
    if (!out)
        return -1;
    fprintf(out, "%d ", section->group);
    if (section->path == RESULT_NONE)
        fputs(section->region->name, out);
    else
        write_path(out, result, section->path, MOST_FRAMES_IN_A_NAME);
    bool failed = fflush(out) || keyset_add(taken, section->name, size) < 0;
    if (taken->count == known && *section->region->file)
        fprintf(out, " [%s:%d]", section->region->file, section->region->line);
    else if (taken->count == known)
        fprintf(out, " [%td]", section->region - result->regions);
    if (fclose(out) || failed)
        return -1;
    const char *name = strchr(section->name, ' ') + 1;
    memmove(section->name, name, strlen(name) + 1);
    return 0;
}

/* Where a path stands when each comes right before its descendants. */
struct position {
    size_t start, size, depth, next_child;
};

static int compare_positions(const void *left, const void *right, void *positions)
{
    const struct section *a = left, *b = right;
    size_t first = ((struct position *)positions)[a->path].start;
    size_t second = ((struct position *)positions)[b->path].start;
    return a->group != b->group ? a->group - b->group : (first > second) - (first < second);
}

static int order_as_tree(struct sections *sections)
{
    const struct result *result = sections->result;
    SCOPED_FREE struct position *all = array_new(result->path_count + 1, sizeof *all);
    if (!all)
        return -1;
    struct position *positions = all + 1; /* so that RESULT_NONE is the common root */
    for (size_t i = result->path_count; i-- > 0;)
        positions[result->paths[i].parent].size += ++positions[i].size;
    for (size_t i = 0; i < result->path_count; i++) {
        struct position *parent = &positions[result->paths[i].parent];
        positions[i].start = parent->next_child;
        positions[i].next_child = parent->next_child + 1;
        positions[i].depth = parent->depth + 1;
        parent->next_child += positions[i].size;
    }
    for (size_t i = 0; i < sections->count; i++)
        sections->items[i].depth = positions[sections->items[i].path].depth - 1;
    qsort_r(sections->items, sections->count, sizeof *sections->items, compare_positions,
            positions);
    return 0;
}

static int finish(struct sections *sections, bool tree)
{
    SCOPED(keyset_clear) struct keyset names = {0};
    int status = tree && sections->count ? order_as_tree(sections) : 0;
    for (size_t i = 0; i < sections->count && status == 0; i++) {
        struct section *section = &sections->items[i];
        merge_cells(section, result_value_count(sections->result, section->group));
        status = name_section(section, sections->result, &names);
    }
    return status;
}

int sections_build(struct sections *sections, const struct result *result, bool tree,
                   struct error *err)
{
    *sections = (struct sections){.result = result};
    struct sections_builder builder = {sections, tree};
    int status = 0;
    for (size_t i = 0, first = 0; i < result->rank_count && status == 0; i++) {
        const struct result_rank *rank = &result->ranks[i];
        if (i == 0 || rank->repeat != rank[-1].repeat) {
            first = i;
            sections->repeats++;
        }
        for (size_t place = 0; place < rank->place_count && status == 0; place++)
            status = add_place(&builder, i - first, rank, &rank->places[place], err);
    }
    keyset_clear(&builder.columns);
    keyset_clear(&builder.keys);
    if (status == 0 && finish(sections, tree) < 0)
        status = error_no_memory(err);
    if (status < 0)
        sections_clear(sections);
    return status;
}

void sections_clear(struct sections *sections)
{
    for (size_t i = 0; i < sections->count; i++) {
        free(sections->items[i].name);
        free(sections->items[i].cells);
    }
    for (size_t i = 0; i < sections->storage_count; i++)
        free(sections->storage[i]);
    free(sections->items);
    free(sections->columns);
    free(sections->storage);
    *sections = (struct sections){0};
}

bool sections_are_ranked(const struct sections *sections)
{
    return sections->result->expected_ranks > 0 ||
           sections->result->rank_count > (size_t)sections->repeats;
}

void column_label(char label[static COLUMN_LABEL_SIZE], const struct sections *sections,
                  const struct column *column)
{
    const struct result_place *place = column->place;
    bool ranked = sections_are_ranked(sections);
    int used = 0;
    const char *host = result_string(sections->result, column->rank->host);
    if (ranked)
        used = snprintf(label, COLUMN_LABEL_SIZE,
                        "%.*s:%d:", (int)fmin((double)strcspn(host, "."), UINT8_MAX), host,
                        column->rank->rank);
    if (place->cpu != RESULT_NONE)
        snprintf(label + used, COLUMN_LABEL_SIZE - used, "%s%d", ranked ? "" : "HWThread ",
                 place->cpu);
    else if (place->kind == PLACE_THREAD)
        snprintf(label + used, COLUMN_LABEL_SIZE - used, "%s%d", ranked ? "T" : "Thread ",
                 place->thread);
    else
        snprintf(label + used, COLUMN_LABEL_SIZE - used, "%s", ranked ? "all" : "Process");
}
