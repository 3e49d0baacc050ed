/* Puts the ranks' waits together, once all have been read. */
#include "base/array.h"
#include "result/waits/index.h"

#include <stdlib.h>
#include <string.h>

/* Times are told in nanoseconds. */
static const double RESOLUTION = 1e-9;

static void look_up_lateness(const struct waits_index *index, struct wait *wait)
{
    struct wait_reason *reason = &wait->reason;
    int32_t board = index->numbers[wait->process].board, key[] = {board, reason->late_rank};
    long known = is_ambiguous(index, board) ? -1 : keyset_find(&index->members, key, sizeof key);
    struct rank_numbers late =
        known < 0 ? (struct rank_numbers){0} : index->numbers[index->processes[known]];
    reason->late_site = number_at(late.sites, late.site_count, reason->late_site);
    reason->activity = number_at(late.activities, late.activity_count, reason->activity);
}

static int compare_reasons(const struct wait_reason *a, const struct wait_reason *b)
{
    const int pairs[][2] = {{a->site, b->site},
                            {(int)a->kind, (int)b->kind},
                            {a->late_rank, b->late_rank},
                            {a->late_site, b->late_site},
                            {a->activity, b->activity}};
    for (size_t i = 0; i < ARRAY_LENGTH(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return pairs[i][0] < pairs[i][1] ? -1 : 1;
    return 0;
}

static int compare_waits(const void *left, const void *right)
{
    const struct wait *a = left, *b = right;
    int order = compare_reasons(&a->reason, &b->reason);
    return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

static int longer_first(const void *left, const void *right)
{
    const struct wait_cause *a = left, *b = right;
    if (a->amount.seconds != b->amount.seconds)
        return a->amount.seconds > b->amount.seconds ? -1 : 1;
    return compare_reasons(&a->reason, &b->reason);
}

/* The errors of dividing a wait among its causes are none of the site's, so this comes first. */
static void sum_up_sites(struct waits *waits)
{
    size_t kept = 0;
    for (size_t i = 0; i < waits->count; i++) {
        add_amount(&waits->sites[waits->items[i].reason.site].waited, &waits->items[i].amount);
        if (waits->items[i].amount.seconds > 0)
            waits->items[kept++] = waits->items[i];
    }
    waits->count = kept;
}

static void mark_untold_sites(struct waits *waits)
{
    for (struct wait_site *site = waits->sites; site < waits->sites + waits->site_count; site++)
        if (!site->waited.seconds && site->untold_seconds > site->seconds - RESOLUTION)
            site->waited.seconds = NAN;
}

static int find_causes(struct waits *waits)
{
    struct wait_cause *cause = NULL;
    qsort(waits->items, waits->count, sizeof *waits->items, compare_waits);
    for (const struct wait *wait = waits->items; wait < waits->items + waits->count; wait++) {
        if (!cause || compare_reasons(&cause->reason, &wait->reason)) {
            if (!(cause = ARRAY_APPEND(waits->causes, waits->cause_count)))
                return -1;
            *cause = (struct wait_cause){wait->reason, .waits = wait};
        }
        cause->wait_count++;
        add_amount(&cause->amount, &wait->amount);
    }
    qsort(waits->causes, waits->cause_count, sizeof *waits->causes, longer_first);
    return 0;
}

int waits_finish(struct waits *waits, struct error *err)
{
    if (!waits->index)
        return 0;
    for (size_t i = 0; i < waits->count; i++)
        look_up_lateness(waits->index, &waits->items[i]);
    sum_up_sites(waits);
    if (waits_match_specimens(waits) < 0)
        return error_no_memory(err);
    mark_untold_sites(waits);
    return waits->count && find_causes(waits) < 0 ? error_no_memory(err) : 0;
}

static void clear_index(struct waits_index *index)
{
    struct keyset *sets[] = {&index->texts,   &index->sites,     &index->activities,  &index->names,
                             &index->members, &index->ambiguous, &index->sampled_keys};
    for (size_t i = 0; i < ARRAY_LENGTH(sets); i++)
        keyset_clear(sets[i]);
    for (size_t i = 0; i < index->number_count; i++) {
        free(index->numbers[i].sites);
        free(index->numbers[i].activities);
    }
    for (size_t i = 0; i < index->sampled_count; i++)
        free(index->sampled[i].specimens);
    free(index->processes);
    free(index->numbers);
    free(index->sampled);
    free(index);
}

void waits_clear(struct waits *waits)
{
    if (waits->index)
        clear_index(waits->index);
    free(waits->sites);
    free(waits->activities);
    free(waits->items);
    free(waits->causes);
    *waits = (struct waits){0};
}
