#include "intercept/openmp/rows.h"

struct node *rows_open_with_care(struct thread *thread, struct region *region)
{
    struct node *node = corescope_child(thread, region);
    if (node)
        tree_enter(thread, node, 0);
    return node;
}

uint64_t rows_leave_with_care(struct thread *thread, const struct region *region, bool counts)
{
    struct node *node = tree_leave(thread, region->key);
    if (!node)
        return 0;
    node->totals->calls -= !counts;
    return thread->last_stop[READING_TICKS];
}
