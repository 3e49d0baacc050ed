#include "runtime/core/parameters.h"

#include "runtime/core/children.h"
#include "runtime/core/lock.h"
#include "runtime/core/nodes.h"
#include "runtime/core/record.h"
#include "runtime/core/tag.h"

/* One name and value of one node. The thread's table finds it, as a child that has no totals. */
struct parameter {
    struct region region;
    struct live_parameter *entry;
    struct parameter *next, *next_open;
};

static void sum_children(struct parameters *own)
{
    own->knows_sums = true;
    own->child_calls = 0;
    memset(own->child_words, 0, own->width * sizeof *own->child_words);
    for (const struct child_link *link = own->children; link; link = link->next) {
        own->child_calls += link->totals->calls + link->totals->untimed_calls;
        for (size_t i = 0; i < own->width && i < link->totals->width; i++)
            own->child_words[i] += link->totals->words[i];
    }
}

/* An untimed call leaves no sign of when it was made. */
static bool may_have_called(const struct thread *thread, const struct node *node)
{
    for (const struct child_link *link = node->parameters->children; link; link = link->next)
        if (link->totals->untimed_calls)
            return true;
    return thread->last_stop[READING_TICKS] > live_start(node->totals)[READING_TICKS];
}

static bool start_watching(struct worker *worker, struct node *node)
{
    const struct thread *thread = &worker->thread;
    uint32_t width = worker->track->meter.own_width;
    struct parameters *own = arena_allocate(&worker->arena, sizeof *own + width * sizeof(uint64_t));
    if (!(node->parameters = own))
        return false;
    own->width = width;
    for (size_t i = 0; node->has_children && i <= thread->slot_mask; i++) {
        const struct node *child = thread->slots[i];
        if (child && child->parent == node && child->totals &&
            !children_adopt(worker, node, child)) {
            node->parameters = NULL;
            return false;
        }
    }
    node->plain = node->watched = false;
    if (!node->totals->calls && !node->totals->words[READING_TICKS])
        own->knows_sums = true;
    else if (!own->children || !may_have_called(thread, node))
        sum_children(own);
    return true;
}

static struct live_parameter *add_entry(const struct worker *worker, const struct node *node,
                                        const char *name, int64_t value)
{
    uint32_t width = node->parameters->width;
    if (!lock_take())
        return NULL;
    struct live_parameter *entry =
        record_reserve(LIVE_PARAMETER, live_parameter_size(width) + strlen(name) + 1, worker);
    if (entry) {
        entry->node = node->number;
        entry->width = (uint16_t)width;
        entry->value = value;
        stpcpy(live_parameter_name(entry), name);
        record_commit(entry);
    }
    lock_release();
    return entry;
}

static struct parameter *find_or_add(struct worker *worker, struct node *node, const char *name,
                                     int64_t value)
{
    uintptr_t key = tag_mix(tag_key(name, strlen(name)), (uint64_t)value) | TAG_KEY_BIT;
    for (const struct node *found; (found = tree_find_under(&worker->thread, node, key));
         key = (key + 1) | TAG_KEY_BIT) {
        struct parameter *known = (struct parameter *)found->region;
        if (!found->totals && known->entry->value == value && strcmp(known->region.name, name) == 0)
            return known;
    }
    struct parameter *added = arena_allocate(&worker->arena, sizeof *added);
    if (!added || !(added->entry = add_entry(worker, node, name, value)))
        return NULL;
    added->region = (struct region){
        .key = key, .kind = LIVE_DISCARDED, .name = live_parameter_name(added->entry)};
    added->next = node->parameters->all;
    node->parameters->all = added;
    return nodes_add(worker, node, &added->region) ? added : NULL;
}

/* Whether an outer call of a recursion has the same value, and so includes this one. */
static bool is_nested(const struct node *node, const struct parameter *parameter)
{
    for (const struct node *outer = node; outer->recursive;) {
        do
            outer = outer->parent;
        while (outer->region != node->region);
        for (const struct parameter *it = outer->parameters ? outer->parameters->open : NULL; it;
             it = it->next_open)
            if (it->entry->value == parameter->entry->value &&
                strcmp(it->region.name, parameter->region.name) == 0)
                return true;
    }
    return false;
}

void corescope_parameter(struct thread *thread, struct node *node, const char *name, int64_t value)
{
    struct worker *worker = worker_of(thread);
    if (!node->parameters && !start_watching(worker, node))
        return;
    struct parameters *own = node->parameters;
    struct parameter *parameter = find_or_add(worker, node, name, value);
    if (!parameter || parameter->entry->state != LIVE_PASS_NONE)
        return;
    struct live_parameter *entry = parameter->entry;
    size_t size = own->width * sizeof(uint64_t);
    entry->former_child_calls = own->child_calls;
    memcpy(live_parameter_words(entry, LIVE_FORMER_OWN), node->totals->words, size);
    memcpy(live_parameter_words(entry, LIVE_FORMER_CHILDREN), own->child_words, size);
    atomic_signal_fence(memory_order_release);
    entry->state = !own->knows_sums             ? LIVE_PASS_UNTIMED
                   : is_nested(node, parameter) ? LIVE_PASS_NESTED
                                                : LIVE_PASS_OUTERMOST;
    parameter->next_open = own->open;
    own->open = parameter;
}

void parameters_close(struct node *node, bool has_ended)
{
    struct parameters *own = node->parameters;
    sum_children(own);
    for (; own->open; own->open = own->open->next_open) {
        struct live_parameter *entry = own->open->entry;
        if (!has_ended)
            entry->state = LIVE_PASS_UNTIMED;
        live_parameter_end_pass(entry, node->totals->words, own->child_words, own->child_calls);
    }
}

void parameters_purge(struct node *node)
{
    struct parameters *own = node->parameters;
    own->child_calls = 0;
    memset(own->child_words, 0, own->width * sizeof *own->child_words);
    for (const struct parameter *it = own->all; it; it = it->next) {
        it->entry->calls = it->entry->untimed_calls = it->entry->child_calls = 0;
        memset(it->entry->words, 0, LIVE_PARAMETER_PARTS * sizeof(uint64_t) * own->width);
    }
}
