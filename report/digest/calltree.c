#include "report/digest/calltree.h"

#include "base/keyed.h"
#include "report/digest/fragments.h"
#include "result/unsampled.h"

#include <stdlib.h>

/* In a recursion the outermost use of an edge holds the time of the inner ones. */
static bool edge_recurs(const struct result *result, int32_t path, const int32_t edge[static 2])
{
    const struct result_path *paths = result->paths;
    for (path = paths[path].parent; paths[path].parent != RESULT_NONE; path = paths[path].parent)
        if (paths[path].region == edge[1] && paths[paths[path].parent].region == edge[0])
            return true;
    return false;
}

static int add_edge(struct calltree *tree, const struct result *result, const struct total *total,
                    struct error *err)
{
    int32_t parent = result->paths[total->path].parent;
    if (parent == RESULT_NONE)
        return 0;
    int32_t key[] = {result->paths[parent].region, total->region};
    struct calltree_edge *edge =
        KEYED_ELEMENT(&tree->edge_keys, key, tree->edges, tree->edge_count);
    if (!edge)
        return error_no_memory(err);
    if (tree->edge_keys.added)
        *edge = (struct calltree_edge){key[0], key[1], .time = NAN};
    edge->calls += total->calls + total->untimed_calls;
    edge->uncounted |= (total->flags & ROW_NO_CALLS) != 0;
    if (total->inclusive[ROW_TIME].state == VALUE_MEASURED &&
        !edge_recurs(result, total->path, key))
        edge->time =
            (isnan(edge->time) ? 0 : edge->time) + (double)total->inclusive[ROW_TIME].number;
    return 0;
}

/* NULL unless the place at hand has it. */
static struct calltree_stack *find_latest(const struct calltree *tree, int32_t path)
{
    long number = keyset_find(&tree->stack_keys, &path, sizeof path);
    return number >= 0 && tree->stacks[number].is_latest ? &tree->stacks[number] : NULL;
}

static int add_share(struct calltree *tree, int32_t path, double time, struct error *err)
{
    struct calltree_stack *stack =
        KEYED_ELEMENT(&tree->stack_keys, path, tree->stacks, tree->stack_count);
    if (!stack || (!stack->is_latest && ARRAY_PUSH(tree->latest, tree->latest_count,
                                                   (size_t)(stack - tree->stacks)) < 0))
        return error_no_memory(err);
    stack->path = path;
    stack->share = (stack->is_latest ? stack->share : 0) + time;
    stack->is_latest = true;
    return 0;
}

/* A timer's exclusive time includes the samples that fell in it, which a stack must show once. */
static void take_off_sample(struct calltree *tree, const struct result *result, int32_t path,
                            double time)
{
    while (path != RESULT_NONE && result->regions[result->paths[path].region].kind == REGION_SAMPLE)
        path = result->paths[path].parent;
    struct calltree_stack *stack = find_latest(tree, path);
    if (stack)
        stack->share -= fmin(time, stack->share);
}

/* Such a row of TAU's files repeats some of a timer's calls. */
static bool is_parameter(const struct result_region *region)
{
    return region->role == REGION_CONTEXT && region->kind != REGION_SAMPLE;
}

/* The time without samples stays in the timers that it was spent in. */
static int add_stacks(struct calltree *tree, const struct result *result,
                      const struct totals *totals, struct error *err)
{
    for (size_t i = 0; i < totals->count; i++) {
        const struct total *total = &totals->items[i];
        if (total->exclusive[ROW_TIME].state == VALUE_MEASURED &&
            !region_is_unsampled(&result->regions[total->region]) &&
            !is_parameter(&result->regions[total->region]) &&
            add_share(tree, total->path, (double)total->exclusive[ROW_TIME].number, err) < 0)
            return -1;
    }
    for (size_t i = 0; i < totals->count; i++) {
        const struct total *total = &totals->items[i];
        if (total->exclusive[ROW_TIME].state == VALUE_MEASURED &&
            result->regions[total->region].kind == REGION_SAMPLE &&
            !region_is_unsampled(&result->regions[total->region]))
            take_off_sample(tree, result, total->path, (double)total->exclusive[ROW_TIME].number);
    }
    return 0;
}

/* What is left of a throttled function's caller is not known to be the caller's own time. */
static int set_untimed_apart(struct calltree *tree, struct result *result,
                             const struct totals *totals, struct error *err)
{
    const struct result_region doubtful = {PLACEHOLDER_UNTIMED_ROW, REGION_FUNCTION};
    for (const struct total *it = totals->items; it < totals->items + totals->count; it++) {
        struct calltree_stack *stack =
            it->flags & ROW_HOLDS_UNTIMED ? find_latest(tree, it->path) : NULL;
        if (!stack || !(stack->share > 0))
            continue;
        double time = stack->share;
        stack->share = 0;
        int32_t region = result_region(result, &doubtful, err);
        int32_t path = region < 0 ? -1 : result_path(result, it->path, region, err);
        if (path < 0 || add_share(tree, path, time, err) < 0)
            return -1;
    }
    return 0;
}

static void drop_repeated_times(struct totals *totals, const struct result *result)
{
    int32_t timing_group = totals_timing_group(totals);
    size_t kept = 0;
    for (size_t i = 0; timing_group != RESULT_NONE && i < totals->count; i++)
        if (!total_repeats_time(&totals->items[i], result, timing_group))
            totals->items[kept++] = totals->items[i];
    totals->count = kept ? kept : totals->count;
}

static void add_up_latest(struct calltree *tree, enum place_kind kind, size_t rank)
{
    for (size_t i = 0; i < tree->latest_count; i++) {
        struct calltree_stack *stack = &tree->stacks[tree->latest[i]];
        if (kind != PLACE_CPU || stack->rank != rank)
            stack->in_rank = 0;
        double more = fmax(0, stack->share - stack->in_rank);
        stack->wall_time += more;
        stack->in_rank += more;
        stack->rank = rank;
        stack->time += stack->share;
    }
}

int calltree_add(struct calltree *tree, struct result *result, const struct result_place *place,
                 size_t rank, struct error *err)
{
    while (tree->latest_count)
        tree->stacks[tree->latest[--tree->latest_count]].is_latest = false;
    SCOPED(totals_clear) struct totals totals = {0};
    if (totals_by_path(&totals, result, place, err) < 0)
        return -1;
    drop_repeated_times(&totals, result);
    for (size_t i = 0; i < totals.count; i++)
        if (add_edge(tree, result, &totals.items[i], err) < 0)
            return -1;
    if (place->partial_paths && fragments_join(&totals, result, err) < 0)
        return -1;
    if (add_stacks(tree, result, &totals, err) < 0 ||
        set_untimed_apart(tree, result, &totals, err) < 0)
        return -1;
    add_up_latest(tree, place->kind, rank);
    return 0;
}

void calltree_clear(struct calltree *tree)
{
    free(tree->latest);
    free(tree->stacks);
    free(tree->edges);
    keyset_clear(&tree->edge_keys);
    keyset_clear(&tree->stack_keys);
    *tree = (struct calltree){0};
}
