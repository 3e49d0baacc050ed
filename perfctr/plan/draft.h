/* A plan while its arrays grow. */
#ifndef PERFCTR_PLAN_DRAFT_H
#define PERFCTR_PLAN_DRAFT_H

#include "perfctr/plan/plan.h"

/* Starts zeroed. Filling reports no errors: a shortage of memory shows when it is finished. */
struct draft {
    struct {
        char *items;
        size_t count;
    } arrays[PLAN_ARRAY_COUNT];
    struct counter_plan heading;
    bool failed;
};

/* Appends copies of `count` items, and returns the position of the first. */
uint32_t draft_add(struct draft *draft, enum plan_array array, const void *items, size_t count);

static inline void *draft_items(const struct draft *draft, enum plan_array array)
{
    return draft->arrays[array].items;
}

static inline uint32_t draft_count(const struct draft *draft, enum plan_array array)
{
    return (uint32_t)draft->arrays[array].count;
}

/* Releases the draft and returns the plan, to be freed; NULL if memory was short. */
struct counter_plan *draft_finish(struct draft *draft);

#endif
