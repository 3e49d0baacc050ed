#include "runtime/core/passes.h"

#include "runtime/core/nodes.h"
#include "runtime/core/parameters.h"
#include "runtime/core/shared.h"

#include <string.h>

/*
 * Regions that outlast their parent go on under their grandparent, so that the tree stays exact.
 * With many of them that would make a great many paths, so they are parked in their nodes instead.
 */
enum { MOST_MARKERS_TO_MOVE = 8, MOST_TIMERS_TO_MOVE = 64 };

/* Functions do not count: they end in order, and so add no further paths. */
static bool has_too_many_to_move(const struct node *top, const struct node *ending)
{
    unsigned others = 0, most = MOST_MARKERS_TO_MOVE;
    for (; top != ending; top = top->parent)
        others += top->region->kind != LIVE_CODE;
    if (others <= most)
        return false;
    while (top->parent->parent)
        top = top->parent;
    /* TAU's files cannot hold what parking leaves unknown. */
    if (top->totals->flags & LIVE_ROOT)
        most = MOST_TIMERS_TO_MOVE;
    return others > most;
}

static void observe(struct worker *worker, const struct node *node, bool entering)
{
    if (worker->thread.observer)
        worker->thread.observer(&worker->thread, node, entering,
                                entering ? live_start(node->totals) : worker->thread.last_stop);
}

/* Only a parked node can be running already. */
static bool push(struct thread *thread, struct node *node)
{
    if (live_start(node->totals)[READING_TICKS]) {
        node->repeats++;
        return false;
    }
    thread->top = node;
    return true;
}

/* The shares that a pass starts from are rounded, the more so the more slots they stand for. */
static void note_history(const struct meter *meter, struct live_node *totals)
{
    if (meter->topdown)
        totals->words[meter->topdown->word + BLOCK_EXTRA] += meter->topdown->history;
}

static bool needs_reset(const struct bundle *topdown, const struct live_node *totals)
{
    const uint64_t *block = totals->words + topdown->word;
    return totals->words[READING_TICKS] >= topdown->shortest_pass * totals->calls &&
           block[BLOCK_EXTRA] + topdown->history > (TOPDOWN_MOST_HISTORY - 1) * block[BLOCK_COUNTS];
}

/* The units come first, and last at a stop, so that the thread does not count their reading. */
void passes_begin(struct worker *worker, struct node *node)
{
    const struct meter *meter = &worker->track->meter;
    if (node->stretches)
        shared_enter(worker, node);
    passes_read(worker, live_start(node->totals));
    if (meter->topdown && meter->topdown->history && needs_reset(meter->topdown, node->totals)) {
        bundle_reset_topdown(meter->topdown);
        passes_read(worker, live_start(node->totals));
    }
    note_history(meter, node->totals);
}

static void begin_at(struct worker *worker, struct node *node, const uint64_t *reading)
{
    /* A forked child may never end what it inherited, and its parent is inside anyway. */
    if (node->stretches && !worker->inherited)
        shared_enter(worker, node);
    memcpy(live_start(node->totals), reading, worker->track->meter.own_width * sizeof *reading);
    note_history(&worker->track->meter, node->totals);
}

static enum marker_way way_of(const struct worker *worker, const struct node *node)
{
    const struct meter *meter = &worker->track->meter;
    if (node->recursive || worker->thread.observer || meter->has_gauges)
        return MARKER_WITH_CARE;
    if (node->totals->width > meter->own_width)
        return MARKER_IN_FULL;
    if (meter->way == METER_BY_TICKS)
        return MARKER_BY_TICKS;
    return meter->way == METER_BY_PAGES ? MARKER_BY_PAGES : MARKER_IN_FULL;
}

static bool is_first_pass(const struct node *node)
{
    return node->region->kind == LIVE_MARKER && !*live_first_start(node->totals);
}

/* A forked child that starts a region which it has inherited is inside it for that pass. */
static void enter_inherited_pass(struct worker *worker, struct node *node)
{
    for (struct node *outer = node->parent; outer; outer = outer->parent) {
        if (outer->region == node->region && outer->stretches && !outer->is_inside) {
            shared_enter(worker, outer);
            node->entered_outer = true;
        }
    }
}

void corescope_enter(struct thread *thread, struct node *node)
{
    struct worker *worker = worker_of(thread);
    bool is_first = is_first_pass(node);
    if (!push(thread, node))
        return;
    if (is_first)
        node->way = way_of(worker, node);
    if (node->recursive && worker->track->meter.place.unit_count &&
        node->region->kind == LIVE_MARKER)
        enter_inherited_pass(worker, node);
    passes_begin(worker, node);
    if (is_first)
        *live_first_start(node->totals) = live_start(node->totals)[READING_TICKS];
    observe(worker, node, true);
}

static void keep_gauges(const struct worker *worker, struct live_node *totals)
{
    const struct meter *meter = &worker->track->meter;
    for (uint32_t i = 0; meter->has_gauges && i < meter->source_count; i++) {
        uint32_t word = meter->sources[i].count_word;
        if (meter->sources[i].flags & SOURCE_GAUGE && word != READING_TICKS &&
            word < meter->own_width)
            totals->words[word] = worker->thread.last_stop[word];
    }
}

static void add_pass(struct worker *worker, struct node *node)
{
    passes_add(node->totals, worker->thread.last_stop, worker->track->meter.own_width);
    keep_gauges(worker, node->totals);
    if (node->is_inside)
        shared_leave(worker, node, true);
}

/* The pass of any other node than `ended` goes on elsewhere. */
static struct node *pop(struct worker *worker, const struct node *ended)
{
    struct node *node = worker->thread.top;
    if (node->parameters)
        parameters_close(node, node == ended);
    worker->thread.top = node->parent;
    observe(worker, node, false);
    return node;
}

static void resume(struct worker *worker, struct node *node, uint32_t pass, const uint64_t *reading)
{
    struct live_node *totals = node->totals;
    totals->flags |= LIVE_SPLIT;
    if (!reading) {
        corescope_enter(&worker->thread, node);
        totals->calls -= node->pass == pass && totals->calls > 0;
        node->pass = pass;
        node->resumed_at = live_start(totals)[READING_TICKS];
    } else if (push(&worker->thread, node)) {
        if (is_first_pass(node))
            *live_first_start(totals) = reading[READING_TICKS];
        begin_at(worker, node, reading);
        observe(worker, node, true);
    }
}

void passes_resume(struct worker *worker, struct node *list, const uint64_t *reading)
{
    for (struct node *old = list; old; old = old->next) {
        struct node *node = corescope_child(&worker->thread, old->region);
        uint32_t repeats = old->repeats;
        old->repeats = 0;
        if (!node)
            continue;
        node->cookie = old->cookie;
        node->repeats += repeats;
        resume(worker, node, old->pass, reading);
    }
}

static bool unpark(struct worker *worker, const struct node *node)
{
    for (struct node **link = &worker->thread.parked; *link; link = &(*link)->next) {
        if (*link == node) {
            *link = node->next;
            return true;
        }
    }
    return false;
}

/*
 * The outer passes of a marker's recursion may never end, after a crash or a forgotten stop. So
 * they get the inner pass now, and that much less when they end.
 */
static void credit_outer_passes(struct worker *worker, struct node *node)
{
    const uint64_t *now = worker->thread.last_stop, *start = live_start(node->totals);
    for (struct node *outer = node->parent; outer; outer = outer->parent) {
        if (outer->region != node->region)
            continue;
        uint64_t *outer_start = live_start(outer->totals);
        for (size_t i = 0; i < worker->track->meter.own_width; i++) {
            outer->totals->words[i] += now[i] - start[i];
            outer_start[i] += now[i] - start[i];
        }
        keep_gauges(worker, outer->totals);
        if (outer->is_inside && node->entered_outer)
            shared_leave(worker, outer, true);
        else if (outer->is_inside)
            shared_take(worker, outer);
    }
    node->entered_outer = false;
}

void passes_end(struct worker *worker, struct node *node)
{
    if (node->recursive && node->region->kind == LIVE_MARKER &&
        !(node->totals->flags & LIVE_OVERLAPPED))
        credit_outer_passes(worker, node);
    add_pass(worker, node);
    tree_count_call(node);
    if (node->repeats) {
        node->repeats--;
        begin_at(worker, node, worker->thread.last_stop);
        return;
    }
    if (unpark(worker, node))
        return;
    struct node *moved = NULL;
    bool parking = has_too_many_to_move(worker->thread.top, node);
    for (struct node *inner; (inner = pop(worker, node)) != node;) {
        struct node **list = parking ? &worker->thread.parked : &moved;
        inner->totals->flags |= parking ? LIVE_OVERLAPPED : LIVE_SPLIT;
        if (!parking)
            add_pass(worker, inner);
        inner->next = *list;
        *list = inner;
    }
    passes_resume(worker, moved, worker->thread.last_stop);
}

struct node *corescope_leave(struct thread *thread, uintptr_t key)
{
    struct worker *worker = worker_of(thread);
    struct node *node = nodes_find_open(worker, key);
    if (!node)
        return NULL;
    passes_read(worker, thread->last_stop);
    passes_end(worker, node);
    return node;
}

void corescope_unwind(struct thread *thread, uintptr_t limit)
{
    for (;;) {
        struct node *node = thread->top;
        while (node->parent && !node->cookie)
            node = node->parent;
        if (!node->parent || node->cookie > limit)
            return;
        corescope_leave(thread, node->region->key);
    }
}

struct node *passes_list_open(struct worker *worker)
{
    struct node *list = worker->thread.parked;
    for (struct node *node = worker->thread.top; node->parent; node = node->parent) {
        node->next = list;
        list = node;
    }
    return list;
}

struct node *passes_suspend(struct worker *worker)
{
    passes_read(worker, worker->thread.last_stop);
    struct node *list = passes_list_open(worker);
    for (struct node *node = list; node; node = node->next) {
        if (node->resumed_at != live_start(node->totals)[READING_TICKS])
            node->pass = ++worker->split_passes;
        add_pass(worker, node);
        tree_count_call(node);
        node->totals->flags |= LIVE_SPLIT;
    }
    worker->thread.parked = NULL;
    while (worker->thread.top->parent)
        pop(worker, NULL);
    return list;
}

static bool is_open(const struct worker *worker, const struct node *node)
{
    const struct node *open = worker->thread.top;
    while (open && open != node)
        open = open->parent;
    for (const struct node *parked = worker->thread.parked; parked && !open; parked = parked->next)
        open = parked == node ? parked : NULL;
    return open;
}

void passes_repair(struct worker *worker)
{
    struct thread *thread = &worker->thread;
    /* A start that has no reading yet, or a stop that has been added already. */
    if (thread->top->parent && !live_start(thread->top->totals)[READING_TICKS])
        thread->top = thread->top->parent;
    for (size_t i = 0; i <= thread->slot_mask; i++) {
        struct node *node = thread->slots[i];
        if (!node || !node->totals ||
            !(node->is_inside || live_start(node->totals)[READING_TICKS]) || is_open(worker, node))
            continue;
        live_start(node->totals)[READING_TICKS] = 0;
        if (node->is_inside)
            shared_leave(worker, node, true);
    }
}

void passes_abandon(struct worker *worker)
{
    for (struct node *node = worker->thread.top; node->parent; node = node->parent)
        if (node->is_inside)
            shared_leave(worker, node, node->region->kind != LIVE_MARKER);
    for (struct node *node = worker->thread.parked; node; node = node->next)
        if (node->is_inside)
            shared_leave(worker, node, node->region->kind != LIVE_MARKER);
}
