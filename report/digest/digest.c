#include "report/digest/digest.h"

#include "base/keyed.h"

#include <stdlib.h>

/* Rows and stacks take turns on the shelves. */
static size_t shelf_of(size_t number, bool is_stack)
{
    return 2 * number + is_stack;
}

struct cell_reader digest_row_cells(const struct digest *digest, size_t row)
{
    return (struct cell_reader){
        &digest->cells, shelf_of(row, false),
        result_value_count(digest->result, digest->summary.rows[row].group)};
}

struct cell_reader digest_stack_cells(const struct digest *digest, size_t stack)
{
    return (struct cell_reader){&digest->cells, shelf_of(stack, true), 1};
}

/* The place at hand. */
struct site {
    const struct result_rank *rank;
    const struct result_place *place;
    size_t number;
};

/* Returns -1 if memory is short. */
static int add_total(struct digest *digest, const struct site *site, const struct total *total,
                     int32_t timing_group)
{
    const struct result_rank *rank = site->rank;
    struct summary_row *row = summary_add(
        &digest->summary, total, (struct summary_origin){rank->repeat, rank->rank, rank->machine});
    if (!row || (!row->columns && !ARRAY_APPEND(digest->entries, digest->entry_count)))
        return -1;
    size_t number = (size_t)(row - digest->summary.rows);
    row->columns++;
    digest->entries[number].repeated += total_repeats_time(total, digest->result, timing_group);
    if (total->inclusive[ROW_TIME].state == VALUE_MEASURED)
        digest->entries[number].time += (double)total->inclusive[ROW_TIME].number;
    if (total->flags & ROW_THROTTLED && total->untimed_calls)
        result_add_note(digest->result, (struct result_note){NOTE_RUN},
                        "the untimed calls of throttled functions, with any wait in them, are "
                        "inside their callers' exclusive time; TAU_THROTTLE=0 times them");
    if (!(digest->parts & DIGEST_PLACES))
        return 0;
    return cell_store_add(&digest->cells, shelf_of(number, false),
                          &(struct section_cell){site->number, rank->repeat, *total},
                          result_value_count(digest->result, total->group));
}

static int add_totals(struct digest *digest, const struct site *site, struct error *err)
{
    SCOPED(totals_clear) struct totals totals = {0};
    if (totals_peek_by_region(&totals, digest->result, site->place, err) < 0)
        return -1;
    int32_t timing_group = totals_timing_group(&totals);
    for (size_t i = 0; i < totals.count; i++)
        if (add_total(digest, site, &totals.items[i], timing_group) < 0)
            return error_no_memory(err);
    return 0;
}

static int add_stacks(struct digest *digest, const struct site *site, struct error *err)
{
    const struct calltree *tree = &digest->calltree;
    if (calltree_add(&digest->calltree, digest->result, site->place, digest->lineup.rank_count,
                     err) < 0)
        return -1;
    for (size_t i = 0; digest->parts & DIGEST_PLACES && i < tree->latest_count; i++) {
        struct value time = value_measured(tree->stacks[tree->latest[i]].share);
        struct section_cell cell = {site->number,
                                    .total = {.inclusive = &time, .exclusive = &time}};
        if (cell_store_add(&digest->cells, shelf_of(tree->latest[i], true), &cell, 1) < 0)
            return error_no_memory(err);
    }
    return 0;
}

static int add_user_event(struct digest *digest, const struct result_user_event *event, int repeat,
                          struct error *err)
{
    int32_t sighting[] = {event->name, repeat};
    struct digest_event *found = KEYED_ELEMENT(&digest->user_event_keys, event->name,
                                               digest->user_events, digest->user_event_count);
    if (!found || keyset_add(&digest->user_event_runs, sighting, sizeof sighting) < 0)
        return error_no_memory(err);
    struct result_user_event *sum = &found->sum;
    found->runs += digest->user_event_runs.added;
    sum->name = event->name;
    sum->minimum = sum->count ? fmin(sum->minimum, event->minimum) : event->minimum;
    sum->maximum = sum->count ? fmax(sum->maximum, event->maximum) : event->maximum;
    sum->count += event->count;
    sum->sum += event->sum;
    sum->sum_of_squares += event->sum_of_squares;
    return 0;
}

static int add_place(struct digest *digest, const struct site *site, struct error *err)
{
    const struct result_place *place = site->place;
    int status = add_totals(digest, site, err);
    for (size_t i = 0; status == 0 && digest->parts & DIGEST_PLOTS && i < place->user_event_count;
         i++)
        if (place->user_events[i].count)
            status = add_user_event(digest, &place->user_events[i], site->rank->repeat, err);
    return status == 0 && digest->parts & DIGEST_STACKS ? add_stacks(digest, site, err) : status;
}

int digest_add_rank(struct digest *digest, const struct result_rank *rank, struct error *err)
{
    size_t first_place = digest->lineup.place_count;
    for (size_t i = 0; !digest->lineup.rank_count && i < rank->metadata.count; i++)
        if (!waits_is_key(rank->metadata.items[i - i % 2]) &&
            !sampled_is_key(rank->metadata.items[i - i % 2]) &&
            !loops_is_key(rank->metadata.items[i - i % 2]))
            strlist_add(&digest->metadata, rank->metadata.items[i]);
    if (digest->metadata.failed ||
        lineup_add(&digest->lineup, rank, digest->parts & DIGEST_PLACES) < 0)
        return error_no_memory(err);
    if (digest->parts & DIGEST_PLOTS &&
        (curves_add(&digest->curves, digest->result, rank, first_place, err) < 0 ||
         traffic_add(&digest->traffic, rank, err) < 0))
        return -1;
    if (digest->parts & DIGEST_FINDINGS &&
        (findings_add_rank(&digest->findings, digest->result, rank, err) < 0 ||
         waits_add_rank(&digest->waits, rank, err) < 0))
        return -1;
    for (size_t i = 0; i < rank->place_count; i++)
        if (add_place(digest, &(struct site){rank, &rank->places[i], first_place + i}, err) < 0)
            return -1;
    return 0;
}

void digest_clear(struct digest *digest)
{
    summary_clear(&digest->summary);
    free(digest->entries);
    lineup_clear(&digest->lineup);
    cell_store_clear(&digest->cells);
    free(digest->user_events);
    strlist_clear(&digest->metadata);
    calltree_clear(&digest->calltree);
    curves_clear(&digest->curves);
    traffic_clear(&digest->traffic);
    findings_clear(&digest->findings);
    waits_clear(&digest->waits);
    keyset_clear(&digest->user_event_keys);
    keyset_clear(&digest->user_event_runs);
    *digest = (struct digest){0};
}
