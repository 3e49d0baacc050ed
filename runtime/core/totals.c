#include "runtime/core/totals.h"

#include "result/reading/count.h"
#include "runtime/core/lock.h"
#include "runtime/core/nodes.h"
#include "runtime/core/parameters.h"
#include "runtime/core/passes.h"
#include "runtime/core/process.h"
#include "runtime/core/record.h"
#include "runtime/core/shared.h"

#include <math.h>
#include <string.h>

/* Fills in the events of the current group, and returns how many. */
static size_t count_events(const struct worker *worker, struct reading_totals totals,
                           double elsewhere, double *events, size_t capacity)
{
    const struct track *track = worker->track;
    const struct brief *brief = worker->brief;
    const struct counter_plan *plan = brief->group_count ? brief_plan(brief, track->group) : NULL;
    size_t count = !plan                                      ? 0
                   : capacity < plan_count(plan, PLAN_EVENTS) ? capacity
                                                              : plan_count(plan, PLAN_EVENTS);
    totals.sources = live_sources(track->layout);
    totals.source_count = track->layout->source_count;
    totals.error = track->layout->error;
    for (uint32_t i = 0; i < count; i++) {
        struct count value = count_of_event(&totals, i);
        events[i] = value.verdict == COUNT_MEASURED    ? (double)value.number
                    : value.verdict == COUNT_ELSEWHERE ? elsewhere
                                                       : NAN;
        if (plan_event(plan, i)->whole == PLAN_NONE || totals.seconds == INFINITY)
            continue;
        struct count whole = count_of_event(&totals, (uint32_t)plan_event(plan, i)->whole);
        events[i] = whole.verdict == COUNT_MEASURED && whole.number > 0
                        ? events[i] / (double)whole.number
                        : NAN;
    }
    return count;
}

size_t corescope_totals(struct thread *thread, const struct region *region,
                        struct region_totals *totals, double *events, size_t capacity)
{
    struct worker *worker = worker_of(thread);
    const struct node *head = region ? nodes_head(worker, region) : NULL;
    uint64_t *words = worker->track->scratch;
    struct reading_totals sum = {.words = words, .width = worker->track->meter.place.width};
    memset(words, 0, sum.width * sizeof *words);
    *totals = (struct region_totals){0};
    for (const struct node *node = head; node && (node = node->same_region);) {
        totals->calls += node->totals->calls;
        totals->untimed_calls += node->totals->untimed_calls;
        sum.width = node->totals->width;
        for (size_t i = 0; i < worker->track->meter.own_width && !node->recursive; i++)
            words[i] += node->totals->words[i];
        if (node->stretches && capacity && !shared_totals(worker, node, words))
            sum.width = worker->track->meter.own_width;
    }
    sum.seconds = totals->seconds =
        (double)count_of_word(words[READING_TICKS]) * corescope_seconds_per_tick();
    sum.seconds_per_pass = totals->calls ? totals->seconds / (double)totals->calls : INFINITY;
    return count_events(worker, sum, 0, events, capacity);
}

size_t corescope_events_at(struct thread *thread, const struct node *node, const uint64_t *reading,
                           uint32_t *group, double *events, size_t capacity)
{
    struct worker *worker = worker_of(thread);
    struct reading_totals totals = {.words = reading,
                                    .width = worker->track->meter.own_width,
                                    .seconds = INFINITY,
                                    .seconds_per_pass = INFINITY};
    if (node->stretches) {
        uint64_t *words = worker->track->scratch;
        memmove(words, reading, totals.width * sizeof *words);
        totals.words = words;
        totals.width = node->totals->width;
        shared_read(worker, words);
    }
    *group = worker->track->group;
    return count_events(worker, totals, NAN, events, capacity);
}

static void zero(const struct node *node)
{
    struct live_node *totals = node->totals;
    totals->calls = totals->untimed_calls = 0;
    memset(totals->words, 0, totals->width * sizeof *totals->words);
    if (node->work)
        node->work->total = node->work->latest = (struct live_amounts){0};
}

void totals_reset(struct worker *worker, const struct node *head)
{
    for (const struct node *node = head->same_region; node; node = node->same_region) {
        if (node->stretches)
            shared_reset(worker, node);
        zero(node);
        node->totals->flags |= LIVE_WAS_RESET;
    }
}

static void add_work(const struct worker *worker, struct node *node)
{
    if (!process_lock_round(worker->round))
        return;
    node->work = record_reserve(LIVE_WORK, sizeof *node->work, worker);
    if (node->work) {
        node->work->node = node->number;
        record_commit(node->work);
    }
    lock_release();
}

bool totals_declare(const struct worker *worker, struct node *node, struct live_amounts amounts)
{
    if (!node->work)
        add_work(worker, node);
    struct live_work *work = node->work;
    if (!work)
        return false;
    uint64_t call = node->totals->calls + (live_start(node->totals)[READING_TICKS] != 0);
    if (work->latest_call != call)
        work->latest = (struct live_amounts){0};
    work->latest_call = call;
    work->latest.flops += amounts.flops;
    work->latest.bytes += amounts.bytes;
    work->total.flops += amounts.flops;
    work->total.bytes += amounts.bytes;
    return true;
}

void corescope_purge(struct thread *thread)
{
    struct node *open = passes_suspend(worker_of(thread));
    for (size_t i = 0; i <= thread->slot_mask; i++) {
        struct node *node = thread->slots[i];
        if (node && node->parameters)
            parameters_purge(node);
        if (node && node->totals)
            zero(node);
        else if (node && node->region->kind == LIVE_TIMER && node->correction)
            node->correction->difference = (struct live_difference){0};
        else if (node && node->user_event)
            node->user_event->count = 0;
    }
    passes_resume(worker_of(thread), open, NULL);
}

static void add_correction(const struct worker *worker, struct node *head)
{
    if (!lock_take())
        return;
    head->correction = record_reserve(LIVE_CORRECTION, sizeof *head->correction, worker);
    if (head->correction) {
        head->correction->node = head->same_region->number;
        record_commit(head->correction);
    }
    lock_release();
}

void corescope_correct(struct thread *thread, struct region *timer,
                       struct live_difference difference)
{
    const struct worker *worker = worker_of(thread);
    struct node *head = nodes_head(worker, timer);
    if (!head || !head->same_region)
        head = corescope_child(thread, timer) ? nodes_head(worker, timer) : NULL;
    if (head && !head->correction)
        add_correction(worker, head);
    if (!head || !head->correction)
        return;
    struct live_difference *sum = &head->correction->difference;
    sum->calls += difference.calls;
    sum->child_calls += difference.child_calls;
    sum->inclusive_seconds += difference.inclusive_seconds;
    sum->exclusive_seconds += difference.exclusive_seconds;
}

static void add_user_event(const struct worker *worker, struct node *node)
{
    if (!lock_take())
        return;
    int32_t name = record_region(node->region);
    struct live_user_event *event =
        name == LIVE_NONE ? NULL : record_reserve(LIVE_USER_EVENT, sizeof *event, worker);
    if (event) {
        event->layout = worker->track->layout_number;
        event->region = (uint32_t)name;
        event->context = node->parent->number;
        record_commit(event);
    }
    node->user_event = event;
    lock_release();
}

struct live_user_event *corescope_user_event(struct thread *thread, struct region *name,
                                             double value, bool in_context)
{
    struct worker *worker = worker_of(thread);
    if (!name || (in_context && (!thread->top->parent || thread->top->totals->flags & LIVE_ROOT)))
        return NULL;
    struct node *parent = in_context ? thread->top : &worker->track->index;
    struct node *node = tree_find_under(thread, parent, name->key);
    if (!node && !(node = nodes_add(worker, parent, name)))
        return NULL;
    if (!node->user_event)
        add_user_event(worker, node);
    if (node->user_event)
        tree_add_value(node->user_event, value);
    return node->user_event;
}
