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

static struct stack_share *last_share(const struct calltree_stack *stack, size_t place)
{
    struct stack_share *last = stack->share_count ? &stack->shares[stack->share_count - 1] : NULL;
    return last && last->place == place ? last : NULL;
}

static int add_share(struct calltree *tree, int32_t path, size_t place, double time,
                     struct error *err)
{
    struct calltree_stack *stack =
        KEYED_ELEMENT(&tree->stack_keys, path, tree->stacks, tree->stack_count);
    struct stack_share *share = stack ? last_share(stack, place) : NULL;
    if (!stack || (!share && !(share = ARRAY_APPEND(stack->shares, stack->share_count))))
        return error_no_memory(err);
    stack->path = path;
    stack->time += time;
    share->place = place;
    share->time += time;
    return 0;
}

/* A timer's exclusive time includes the samples that fell in it, which a stack must show once. */
static void take_off_sample(struct calltree *tree, const struct result *result, int32_t path,
                            size_t place, double time)
{
    while (path != RESULT_NONE && result->regions[result->paths[path].region].kind == REGION_SAMPLE)
        path = result->paths[path].parent;
    long number = keyset_find(&tree->stack_keys, &path, sizeof path);
    struct stack_share *share = number < 0 ? NULL : last_share(&tree->stacks[number], place);
    if (!share)
        return;
    time = fmin(time, share->time);
    share->time -= time;
    tree->stacks[number].time -= time;
}

/* The time without samples stays in the timers that it was spent in. */
static int add_stacks(struct calltree *tree, const struct result *result,
                      const struct totals *totals, size_t place, struct error *err)
{
    for (size_t i = 0; i < totals->count; i++) {
        const struct total *total = &totals->items[i];
        if (total->exclusive[ROW_TIME].state == VALUE_MEASURED &&
            !region_is_unsampled(&result->regions[total->region]) &&
            add_share(tree, total->path, place, (double)total->exclusive[ROW_TIME].number, err) < 0)
            return -1;
    }
    for (size_t i = 0; i < totals->count; i++) {
        const struct total *total = &totals->items[i];
        if (total->exclusive[ROW_TIME].state == VALUE_MEASURED &&
            result->regions[total->region].kind == REGION_SAMPLE &&
            !region_is_unsampled(&result->regions[total->region]))
            take_off_sample(tree, result, total->path, place,
                            (double)total->exclusive[ROW_TIME].number);
    }
    return 0;
}

/* What is left of a throttled function's caller is not known to be the caller's own time. */
static int set_untimed_apart(struct calltree *tree, struct result *result,
                             const struct totals *totals, size_t place, struct error *err)
{
    const struct result_region doubtful = {PLACEHOLDER_UNTIMED_ROW, REGION_FUNCTION};
    for (const struct total *it = totals->items; it < totals->items + totals->count; it++) {
        if (it->flags & ROW_THROTTLED && it->untimed_calls)
            result_add_note(result, (struct result_note){NOTE_RUN},
                            "the untimed calls of throttled functions, with any wait in them, are "
                            "inside their callers' exclusive time; TAU_THROTTLE=0 times them");
        long number = it->flags & ROW_HOLDS_UNTIMED
                          ? keyset_find(&tree->stack_keys, &it->path, sizeof it->path)
                          : -1;
        struct stack_share *share = number < 0 ? NULL : last_share(&tree->stacks[number], place);
        if (!share || !(share->time > 0))
            continue;
        double time = share->time;
        share->time = 0;
        tree->stacks[number].time -= time;
        int32_t region = result_region(result, &doubtful, err);
        int32_t path = region < 0 ? -1 : result_path(result, it->path, region, err);
        if (path < 0 || add_share(tree, path, place, time, err) < 0)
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

int calltree_add(struct calltree *tree, struct result *result, const struct result_place *place,
                 size_t place_number, struct error *err)
{
    SCOPED(totals_clear) struct totals totals = {0};
    if (totals_by_path(&totals, result, place, err) < 0)
        return -1;
    drop_repeated_times(&totals, result);
    for (size_t i = 0; i < totals.count; i++)
        if (add_edge(tree, result, &totals.items[i], err) < 0)
            return -1;
    if (place->partial_paths && fragments_join(&totals, result, err) < 0)
        return -1;
    if (add_stacks(tree, result, &totals, place_number, err) < 0)
        return -1;
    return set_untimed_apart(tree, result, &totals, place_number, err);
}

void calltree_clear(struct calltree *tree)
{
    for (size_t i = 0; i < tree->stack_count; i++)
        free(tree->stacks[i].shares);
    free(tree->stacks);
    free(tree->edges);
    keyset_clear(&tree->edge_keys);
    keyset_clear(&tree->stack_keys);
    *tree = (struct calltree){0};
}
