#include "result/flat.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

/* A row's neighbours in its place's tree, as row numbers or RESULT_NONE. */
struct links {
    long parent, first_child, next_sibling;
};

void value_add(struct value *sum, struct value part)
{
    if (sum->state == VALUE_ABSENT || part.state == VALUE_ELSEWHERE)
        return;
    if (part.state == VALUE_ABSENT || sum->state == VALUE_ELSEWHERE) {
        *sum = part;
        return;
    }
    sum->number += part.number;
    sum->span += part.span;
    if (part.coverage < sum->coverage)
        sum->coverage = part.coverage;
}

bool values_are_blank(const struct value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (values[i].state != VALUE_ABSENT)
            return false;
    return true;
}

static bool is_blank(const struct result *result, const struct total *total)
{
    return values_are_blank(total->inclusive, result_value_count(result, total->group));
}

static void add_values(struct value *sum, const struct value *part, size_t count)
{
    for (size_t i = 0; i < count; i++)
        value_add(&sum[i], part[i]);
}

void values_add_beside(struct value *sum, const struct value *part, size_t count)
{
    long double longer = fmaxl(sum[ROW_TIME].number, part[ROW_TIME].number);
    for (size_t i = 0; i < count; i++) {
        float span = part[i].span > sum[i].span ? part[i].span : sum[i].span;
        value_add(&sum[i], part[i]);
        sum[i].span = span;
    }
    sum[ROW_TIME].number = longer;
}

static void add_total(struct total *sum, const struct total *part, size_t value_count,
                      void (*add)(struct value *, const struct value *, size_t))
{
    sum->flags |= part->flags;
    sum->calls += part->calls;
    sum->untimed_calls += part->untimed_calls;
    sum->child_calls += part->child_calls;
    if (values_are_blank(part->inclusive, value_count))
        return;
    if (values_are_blank(sum->inclusive, value_count)) {
        memcpy(sum->inclusive, part->inclusive, value_count * sizeof(struct value));
        memcpy(sum->exclusive, part->exclusive, value_count * sizeof(struct value));
        return;
    }
    add(sum->inclusive, part->inclusive, value_count);
    add(sum->exclusive, part->exclusive, value_count);
}

void total_add(struct total *sum, const struct total *part, size_t value_count)
{
    add_total(sum, part, value_count, add_values);
}

void total_add_beside(struct total *sum, const struct total *part, size_t value_count)
{
    add_total(sum, part, value_count, values_add_beside);
}

/* Gives a total values of its own, unless it has them. Room that is not used is never touched. */
static struct total *own(struct totals *totals, const struct result *result, size_t number)
{
    struct total *total = &totals->items[number];
    size_t size = sizeof *totals->storage;
    if ((uintptr_t)total->inclusive - (uintptr_t)totals->storage < totals->stored * size)
        return total;
    size_t count = result_value_count(result, total->group);
    struct value *values = totals->storage + totals->stored;
    totals->stored += 2 * count;
    total->inclusive = memcpy(values, total->inclusive, count * size);
    total->exclusive = memcpy(values + count, total->exclusive, count * size);
    return total;
}

static void own_all(struct totals *totals, const struct result *result)
{
    for (size_t i = 0; i < totals->count; i++)
        own(totals, result, i);
}

static int take_rows(struct totals *totals, const struct result *result,
                     const struct result_place *place)
{
    size_t values = 0;
    for (size_t i = 0; i < place->row_count; i++)
        values += 2 * result_value_count(result, place->rows[i].group);
    *totals = (struct totals){calloc(place->row_count + 1, sizeof *totals->items), place->row_count,
                              reallocarray(NULL, values + 1, sizeof *totals->storage)};
    if (!totals->items || !totals->storage)
        return -1;
    for (size_t i = 0; i < place->row_count; i++) {
        const struct result_row *row = &place->rows[i];
        totals->items[i] = (struct total){result->paths[row->path].region,
                                          row->group,
                                          row->path,
                                          row->flags,
                                          row->calls,
                                          row->untimed_calls,
                                          row->exclusive ? row->child_calls : 0,
                                          row->values,
                                          row->exclusive ? row->exclusive : row->values};
        bool unfinished = !row->calls && row->values[ROW_TIME].number == 0 &&
                          (row->flags & ROW_OPEN || row->untimed_calls);
        if (unfinished)
            memset(own(totals, result, i)->inclusive, 0,
                   2 * result_value_count(result, row->group) * sizeof *row->values);
    }
    return 0;
}

/* For finding a row by its path and group. */
struct row_key {
    int32_t path, group;
    long row;
};

static int compare_keys(const void *left, const void *right)
{
    const struct row_key *a = left, *b = right;
    return a->path != b->path ? a->path - b->path : a->group - b->group;
}

static struct links *link_rows(const struct result *result, const struct result_place *place)
{
    size_t count = place->row_count;
    SCOPED_FREE struct row_key *keys = array_new(count, sizeof *keys);
    struct links *links = keys ? array_new(count, sizeof *links) : NULL;
    if (!links)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        keys[i] = (struct row_key){place->rows[i].path, place->rows[i].group, (long)i};
        links[i] = (struct links){RESULT_NONE, RESULT_NONE, RESULT_NONE};
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count && !place->partial_paths; i++) {
        struct row_key wanted = {result->paths[place->rows[i].path].parent, place->rows[i].group};
        const struct row_key *parent = bsearch(&wanted, keys, count, sizeof *keys, compare_keys);
        if (!parent)
            continue;
        links[i].parent = parent->row;
        links[i].next_sibling = links[parent->row].first_child;
        links[parent->row].first_child = (long)i;
    }
    return links;
}

static void subtract(struct value *rest, struct value whole, struct value part)
{
    static const long double ROUNDING = 1e-6L;
    part.number = -part.number;
    part.span = -part.span;
    value_add(rest, part);
    rest->span = part.span == 0 && part.number < 0 ? 0 : fmaxf(rest->span, 0);
    if (rest->state != VALUE_MEASURED || rest->number >= 0)
        return;
    /* If the parts exceed the whole, what is left is unknown, not 0. */
    if (rest->number < -ROUNDING * whole.number)
        rest->state = VALUE_ABSENT;
    rest->number = 0;
}

static void take_off_child(struct totals *totals, const struct result *result, size_t above,
                           size_t below)
{
    struct total *parent = own(totals, result, above), *child = &totals->items[below];
    enum region_kind kind = result->regions[parent->region].kind;
    if (result->regions[child->region].role == REGION_INLINED) {
        own(totals, result, below);
        for (size_t i = 0; i < result_value_count(result, child->group); i++)
            child->exclusive[i].number = 0;
        return;
    }
    if (result->regions[child->region].kind == REGION_SAMPLE && kind != REGION_SAMPLE)
        return;
    parent->child_calls += child->calls + child->untimed_calls;
    if (child->flags & ROW_THROTTLED && child->untimed_calls)
        parent->flags |= ROW_HOLDS_UNTIMED;
    if (is_blank(result, child))
        return;
    for (size_t i = 0; i < result_value_count(result, parent->group); i++) {
        subtract(&parent->exclusive[i], parent->inclusive[i], child->inclusive[i]);
        /* The child's values then include a stretch that the parent's lack. */
        if (child->flags & ROW_OVERLAPPED || (parent->flags & ROW_OPEN && kind == REGION_MARKER))
            parent->exclusive[i].state = VALUE_ABSENT;
    }
}

/* Returns the links of the rows, to be freed. */
static struct links *derive(struct totals *totals, const struct result *result,
                            const struct result_place *place, struct error *err)
{
    struct links *links = take_rows(totals, result, place) < 0 ? NULL : link_rows(result, place);
    if (!links) {
        totals_clear(totals);
        return error_null(err, "out of memory");
    }
    for (size_t i = 0; i < totals->count; i++)
        if (links[i].parent != RESULT_NONE)
            take_off_child(totals, result, (size_t)links[i].parent, i);
    return links;
}

int totals_peek_by_path(struct totals *totals, const struct result *result,
                        const struct result_place *place, struct error *err)
{
    SCOPED_FREE struct links *links = derive(totals, result, place, err);
    return links ? 0 : -1;
}

int totals_by_path(struct totals *totals, const struct result *result,
                   const struct result_place *place, struct error *err)
{
    int status = totals_peek_by_path(totals, result, place, err);
    own_all(totals, result);
    return status;
}

struct folding {
    long kin;     /* the first row with the same key and group; RESULT_NONE if it is left out */
    size_t above; /* in that first row: how many of its kin the walk is inside */
    bool covers;  /* has values, which then hold those of its kin below it */
    bool nested;  /* lies below such a row */
};

static int find_kin(const struct totals *totals, const struct result *result, const int32_t *keys,
                    struct folding *rows)
{
    SCOPED(keyset_clear) struct keyset seen = {0};
    SCOPED_FREE long *first = array_new(totals->count, sizeof *first);
    for (size_t i = 0; first && i < totals->count; i++) {
        int32_t key[] = {keys[i], totals->items[i].group};
        rows[i].kin = RESULT_NONE;
        if (keys[i] == RESULT_NONE)
            continue;
        long number = keyset_add(&seen, key, sizeof key);
        if (number < 0)
            return -1;
        if (seen.added)
            first[number] = (long)i;
        rows[i].kin = first[number];
        rows[i].covers = !is_blank(result, &totals->items[i]);
    }
    return first ? 0 : -1;
}

/* Walks the tree under `root` without recursing: a profiled recursion can be very deep. */
static void find_nested(const struct links *links, struct folding *rows, long root)
{
    for (long at = root;; at = links[at].next_sibling) {
        for (;; at = links[at].first_child) {
            if (rows[at].covers)
                rows[at].nested = rows[rows[at].kin].above++ > 0;
            if (links[at].first_child == RESULT_NONE)
                break;
        }
        for (;; at = links[at].parent) {
            if (rows[at].covers)
                rows[rows[at].kin].above--;
            if (at == root)
                return;
            if (links[at].next_sibling != RESULT_NONE)
                break;
        }
    }
}

static void fold(struct totals *totals, const struct result *result, const struct folding *rows)
{
    size_t kept = 0;
    for (size_t i = 0; i < totals->count; i++) {
        struct total *total = &totals->items[i];
        size_t count = result_value_count(result, total->group);
        if (rows[i].nested)
            own(totals, result, i);
        for (size_t value = 0; rows[i].nested && value < count; value++)
            total->inclusive[value].number = total->inclusive[value].span = 0;
        if (rows[i].kin != RESULT_NONE && rows[i].kin != (long)i)
            total_add(own(totals, result, (size_t)rows[i].kin), total, count);
    }
    for (size_t i = 0; i < totals->count; i++)
        if (rows[i].kin == (long)i)
            totals->items[kept++] = totals->items[i];
    totals->count = kept;
}

static int peek_by_key(struct totals *totals, const struct result *result,
                       const struct result_place *place, const int32_t *keys, struct error *err)
{
    SCOPED_FREE struct links *links = derive(totals, result, place, err);
    if (!links)
        return -1;
    SCOPED_FREE struct folding *rows = array_new(totals->count, sizeof *rows);
    if (!rows || find_kin(totals, result, keys, rows) < 0) {
        totals_clear(totals);
        return error_no_memory(err);
    }
    for (size_t i = 0; i < totals->count; i++)
        if (links[i].parent == RESULT_NONE)
            find_nested(links, rows, (long)i);
    fold(totals, result, rows);
    return 0;
}

int totals_by_key(struct totals *totals, const struct result *result,
                  const struct result_place *place, const int32_t *keys, struct error *err)
{
    int status = peek_by_key(totals, result, place, keys, err);
    own_all(totals, result);
    return status;
}

int totals_peek_by_region(struct totals *totals, const struct result *result,
                          const struct result_place *place, struct error *err)
{
    *totals = (struct totals){0};
    SCOPED_FREE int32_t *keys = array_new(place->row_count, sizeof *keys);
    if (!keys)
        return error_no_memory(err);
    for (size_t i = 0; i < place->row_count; i++) {
        const struct result_path *path = &result->paths[place->rows[i].path];
        keys[i] = place->partial_paths && path->parent != RESULT_NONE ? RESULT_NONE : path->region;
    }
    int status = peek_by_key(totals, result, place, keys, err);
    for (size_t i = 0; i < totals->count; i++)
        totals->items[i].path = RESULT_NONE;
    return status;
}

int totals_by_region(struct totals *totals, const struct result *result,
                     const struct result_place *place, struct error *err)
{
    int status = totals_peek_by_region(totals, result, place, err);
    own_all(totals, result);
    return status;
}

int32_t totals_timing_group(const struct totals *totals)
{
    const struct total *first = NULL;
    for (size_t i = 0; i < totals->count; i++) {
        const struct total *it = &totals->items[i];
        if (!first && value_number(it->inclusive[ROW_TIME]) > 0)
            first = it;
        if (first && it->region == first->region && it->path == first->path && it != first)
            return it->inclusive[ROW_TIME].number == first->inclusive[ROW_TIME].number
                       ? first->group
                       : RESULT_NONE;
    }
    return RESULT_NONE;
}

void totals_clear(struct totals *totals)
{
    free(totals->items);
    free(totals->storage);
    *totals = (struct totals){0};
}
