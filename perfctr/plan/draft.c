#include "perfctr/plan/draft.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

static const size_t ITEM_SIZES[PLAN_ARRAY_COUNT] = {
    [PLAN_EVENTS] = sizeof(struct plan_event),   [PLAN_COUNTERS] = sizeof(struct event_encoding),
    [PLAN_BUNDLES] = sizeof(struct plan_bundle), [PLAN_SOURCES] = sizeof(struct plan_source),
    [PLAN_UNITS] = sizeof(struct plan_unit),
};

uint32_t draft_add(struct draft *draft, enum plan_array array, const void *items, size_t count)
{
    uint32_t first = draft_count(draft, array);
    size_t size = ITEM_SIZES[array];
    for (size_t i = 0; i < count && !draft->failed; i++)
        draft->failed = array_push(&draft->arrays[array].items, &draft->arrays[array].count, size,
                                   (const char *)items + i * size) < 0;
    return first;
}

struct counter_plan *draft_finish(struct draft *draft)
{
    struct counter_plan heading = draft->heading;
    heading.size = sizeof heading;
    for (int i = 0; i < PLAN_ARRAY_COUNT; i++) {
        heading.arrays[i].offset = heading.size;
        heading.arrays[i].count = draft->arrays[i].count;
        heading.size += (draft->arrays[i].count * ITEM_SIZES[i] + 7) / 8 * 8;
    }
    struct counter_plan *plan = draft->failed ? NULL : calloc(1, heading.size);
    if (plan)
        *plan = heading;
    for (int i = 0; i < PLAN_ARRAY_COUNT; i++) {
        if (plan && draft->arrays[i].count)
            memcpy((char *)plan + plan->arrays[i].offset, draft->arrays[i].items,
                   plan_count(plan, i) * ITEM_SIZES[i]);
        free(draft->arrays[i].items);
    }
    *draft = (struct draft){0};
    return plan;
}
