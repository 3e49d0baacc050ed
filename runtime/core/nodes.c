#include "runtime/core/nodes.h"

#include "runtime/core/children.h"
#include "runtime/core/loan.h"
#include "runtime/core/lock.h"
#include "runtime/core/process.h"
#include "runtime/core/record.h"
#include "runtime/core/shared.h"

enum { FIRST_SLOT_COUNT = 64 };

static void insert(struct thread *thread, struct node *node)
{
    uintptr_t at = tree_hash(node->parent, node->region->key);
    while (thread->slots[at & thread->slot_mask])
        at++;
    thread->slots[at & thread->slot_mask] = node;
}

static bool resize(struct worker *worker, size_t count)
{
    struct thread *thread = &worker->thread;
    struct node **old = thread->slots,
                **slots = arena_allocate(&worker->arena, count * sizeof *old);
    if (!slots)
        return false;
    size_t old_count = old ? thread->slot_mask + 1 : 0;
    thread->slots = slots;
    thread->slot_mask = count - 1;
    for (size_t i = 0; i < old_count; i++)
        if (old[i])
            insert(thread, old[i]);
    arena_discard(old, old_count * sizeof *old);
    return true;
}

bool nodes_start(struct worker *worker)
{
    return resize(worker, FIRST_SLOT_COUNT);
}

void nodes_init(struct node *node, struct node *parent, struct region *region)
{
    /* No tag lies at the node's own address. */
    *node = (struct node){.parent = parent,
                          .region = region,
                          .name = region->name,
                          .literal = (const char *)node,
                          .successor = node,
                          .number = LIVE_NONE,
                          .depth = parent ? parent->depth + 1 : 0};
}

/* Each collision costs a look at a node that is cold, so the table is kept sparse. */
static struct node *make_node(struct worker *worker, struct node *parent, struct region *region)
{
    size_t slot_count = worker->thread.slot_mask + 1;
    if (4 * worker->node_count >= slot_count && !resize(worker, 2 * slot_count))
        return NULL;
    struct node *node = arena_allocate(&worker->arena, sizeof *node);
    if (!node)
        return NULL;
    nodes_init(node, parent, region);
    worker->node_count++;
    return node;
}

struct node *nodes_add(struct worker *worker, struct node *parent, struct region *region)
{
    struct node *node = make_node(worker, parent, region);
    if (node)
        insert(&worker->thread, node);
    return node;
}

struct node *nodes_find_open(const struct worker *worker, uintptr_t key)
{
    for (struct node *node = worker->thread.top; node->parent; node = node->parent)
        if (node->region->key == key)
            return node;
    for (struct node *node = worker->thread.parked; node; node = node->next)
        if (node->region->key == key)
            return node;
    return NULL;
}

static bool add_totals(struct worker *worker, struct node *node, bool is_lent)
{
    const struct track *track = worker->track;
    uint32_t width = node->region->reads_shared ? track->meter.place.width : track->meter.own_width;
    if (!process_lock_round(worker->round))
        return false;
    int32_t region = record_region(node->region);
    size_t size = sizeof(struct live_node) +
                  (2 * width + (node->region->kind == LIVE_MARKER)) * sizeof(uint64_t);
    const void *writer = is_lent ? (void *)node : worker;
    node->totals = region == LIVE_NONE ? NULL : record_reserve(LIVE_NODE, size, writer);
    if (node->totals) {
        node->totals->layout = track->layout_number;
        node->totals->region = (uint32_t)region;
        node->totals->parent = node->parent->number;
        node->totals->flags = node->region == process_setup()->root ? LIVE_ROOT : 0;
        node->totals->width = is_lent ? 1 : (uint16_t)width;
        node->has_only_time = node->totals->width == 1;
        node->number = (int32_t)record_commit(node->totals);
        node->plain = width == 1 && timebase_uses_counter && !worker->thread.observer;
        node->watched = width == 1 && timebase_uses_counter && worker->thread.observer;
    }
    lock_release();
    return node->totals;
}

static bool has_ancestor(const struct node *node, const struct region *region)
{
    do
        node = node->parent;
    while (node && node->region != region);
    return node;
}

static struct node *child_of(struct thread *thread, struct region *region, bool is_lent)
{
    struct worker *worker = worker_of(thread);
    struct node *node = region ? tree_find(thread, region->key) : NULL;
    if (node || !region)
        return node;
    struct node *head = nodes_head(worker, region);
    if (!head && !(head = nodes_add(worker, &worker->track->index, region)))
        return NULL;
    node = make_node(worker, thread->top, region);
    if (!node || !add_totals(worker, node, is_lent))
        return NULL;
    node->recursive = head->same_region && has_ancestor(node, region);
    /* In a recursion, the outermost pass has the units' counts. */
    if (node->totals->width > worker->track->meter.own_width && !node->recursive &&
        !shared_prepare(worker, node))
        return NULL;
    if (node->parent->parameters && !children_adopt(worker, node->parent, node))
        return NULL;
    node->parent->has_children = true;
    node->same_region = head->same_region;
    head->same_region = node;
    insert(thread, node);
    return node;
}

struct node *corescope_child(struct thread *thread, struct region *region)
{
    return child_of(thread, region, false);
}

struct loan corescope_lend_child(struct thread *thread, struct region *region)
{
    struct node *node = tree_find(thread, region->key);
    if (!LIKELY(node) && !(node = child_of(thread, region, true)))
        return (struct loan){0};
    return (struct loan){node->has_only_time ? node->totals : NULL,
                         &live_checkpoint(worker_of(thread)->track->layout)[READING_TICKS]};
}
