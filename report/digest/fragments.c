#include "report/digest/fragments.h"

#include "base/keyed.h"

#include <stdlib.h>

enum { DEEPEST_JOIN = 10000, UNJOINED = -2, JOINING = -3 };

/* The fragments that can stand before a callee of these frames. */
struct context {
    size_t count;
    size_t fragment; /* the last of them */
};

struct joiner {
    struct result *result;
    struct totals *totals;
    struct keyset context_keys; /* paths */
    struct context *contexts;
    size_t context_count;
    int32_t *stacks; /* for each total: its whole path, UNJOINED or JOINING */
    struct error *err;
};

/* The frames of `path` on top of `base`, without the outermost one if `behead`; -1 on failure. */
static int32_t graft(struct joiner *joiner, int32_t base, int32_t path, bool behead, int depth)
{
    struct result_path frame = joiner->result->paths[path];
    int32_t parent = base;
    if (frame.parent != RESULT_NONE && depth < DEEPEST_JOIN &&
        !(behead && joiner->result->paths[frame.parent].parent == RESULT_NONE) &&
        (parent = graft(joiner, base, frame.parent, behead, depth + 1)) < 0)
        return -1;
    return result_path(joiner->result, parent, frame.region, joiner->err);
}

static int add_context(struct joiner *joiner, int32_t path, size_t fragment)
{
    if (path < 0)
        return -1;
    struct context *context =
        KEYED_ELEMENT(&joiner->context_keys, path, joiner->contexts, joiner->context_count);
    if (!context)
        return error_no_memory(joiner->err);
    *context = (struct context){context->count + 1, fragment};
    return 0;
}

static bool is_fragment(const struct joiner *joiner, size_t number)
{
    return joiner->result->paths[joiner->totals->items[number].path].parent != RESULT_NONE;
}

static int32_t under_unknown_callers(struct joiner *joiner, int32_t path)
{
    const struct result_region unknown = {PLACEHOLDER_CALLERS_ROW, REGION_FUNCTION};
    int32_t region = result_region(joiner->result, &unknown, joiner->err);
    int32_t base = region < 0 ? -1 : result_path(joiner->result, RESULT_NONE, region, joiner->err);
    return base < 0 ? -1 : graft(joiner, base, path, false, 0);
}

/* The whole path of a fragment; -1 on failure. */
static int32_t join(struct joiner *joiner, size_t number, int depth)
{
    if (joiner->stacks[number] != UNJOINED)
        return joiner->stacks[number];
    const struct total *total = &joiner->totals->items[number];
    int32_t callers = joiner->result->paths[total->path].parent;
    long found = keyset_find(&joiner->context_keys, &callers, sizeof callers);
    if (found < 0 || (size_t)found >= joiner->context_count)
        return joiner->stacks[number] = total->path;

    const struct context *context = &joiner->contexts[found];
    joiner->stacks[number] = JOINING;
    if (context->count > 1 || joiner->stacks[context->fragment] == JOINING || depth > DEEPEST_JOIN)
        return joiner->stacks[number] = under_unknown_callers(joiner, total->path);
    int32_t parent = join(joiner, context->fragment, depth + 1);
    return joiner->stacks[number] =
               parent < 0 ? -1 : result_path(joiner->result, parent, total->region, joiner->err);
}

static int join_all(struct joiner *joiner)
{
    struct total *items = joiner->totals->items;
    size_t count = joiner->totals->count;
    /* A callee's fragment starts with all of its caller's, or, at the depth limit, all but one. */
    for (size_t i = 0; i < count; i++) {
        joiner->stacks[i] = is_fragment(joiner, i) ? UNJOINED : items[i].path;
        if (is_fragment(joiner, i) &&
            (add_context(joiner, items[i].path, i) < 0 ||
             add_context(joiner, graft(joiner, RESULT_NONE, items[i].path, true, 0), i) < 0))
            return -1;
    }
    for (size_t i = 0; i < count; i++)
        if (join(joiner, i, 0) < 0)
            return -1;
    for (size_t i = 0; i < count; i++)
        items[i].path = joiner->stacks[i];
    return 0;
}

static int reduce_top_level(const struct joiner *joiner)
{
    static const double ROUNDING = 1e-9;
    SCOPED(keyset_clear) struct keyset keys = {0};
    SCOPED_FREE double *in_fragments = NULL;
    size_t count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < joiner->totals->count; i++) {
            const struct total *total = &joiner->totals->items[i];
            struct value *time = &total->exclusive[ROW_TIME];
            if (is_fragment(joiner, i) != (pass == 0) || time->state != VALUE_MEASURED)
                continue;
            double *sum = KEYED_ELEMENT(&keys, total->region, in_fragments, count);
            if (!sum)
                return error_no_memory(joiner->err);
            if (pass == 0)
                *sum += (double)time->number;
            else if ((time->number -= *sum) < ROUNDING * *sum)
                *time = value_absent(0);
        }
    return 0;
}

int fragments_join(struct totals *totals, struct result *result, struct error *err)
{
    struct joiner joiner = {result, totals, .stacks = calloc(totals->count + 1, sizeof(int32_t)),
                            .err = err};
    int status = joiner.stacks ? reduce_top_level(&joiner) : error_no_memory(err);
    if (status == 0)
        status = join_all(&joiner);
    keyset_clear(&joiner.context_keys);
    free(joiner.contexts);
    free(joiner.stacks);
    return status;
}
