/* Puts the ranks' waits together, once all have been read. */
#include "base/array.h"
#include "result/waits/specimens.h"

#include <stdlib.h>
#include <string.h>

/* Times are told in nanoseconds. */
static const double RESOLUTION = 1e-9;

/* Turns one of a process's own numbers into a position in `struct waits`. */
static int look_up(const struct waits_index *index, const struct told_process *process,
                   enum told_list list, int32_t *number, struct error *err)
{
    size_t count = 0;
    bool is_told = process && *number != RESULT_NONE;
    SCOPED_FREE int32_t *positions = is_told ? index_load(index, process, list, &count, err) : NULL;
    if (is_told && !positions)
        return -1;
    *number = positions ? number_at(positions, count, *number) : RESULT_NONE;
    return 0;
}

/* The errors of dividing a wait among its causes are none of the site's, which gets it whole. */
static int add_wait(const struct matcher *matcher, struct wait *wait)
{
    struct waits *waits = matcher->waits;
    struct wait_reason *reason = &wait->reason;
    add_amount(&waits->sites[reason->site].waited, &wait->amount);
    if (!(wait->amount.seconds > 0))
        return 0;
    const struct told_process *late =
        index_find(waits->index, matcher->process->board, reason->late_rank);
    if (look_up(waits->index, late, TOLD_SITES, &reason->late_site, matcher->err) < 0 ||
        look_up(waits->index, late, TOLD_ACTIVITIES, &reason->activity, matcher->err) < 0)
        return -1;
    if (wait->amount.basis == WAIT_ESTIMATED)
        return specimens_match_messages(matcher, wait);
    return waits_add_to_cause(waits, matcher->process->rank, wait) < 0
               ? error_no_memory(matcher->err)
               : 0;
}

static int add_process(struct waits *waits, const struct told_process *process, struct error *err)
{
    struct matcher matcher = {waits, process, .err = err};
    size_t count, sampled_count;
    SCOPED_FREE struct wait *told = index_load(waits->index, process, TOLD_WAITS, &count, err);
    SCOPED_FREE struct sampled_site *sampled =
        index_load(waits->index, process, TOLD_SAMPLED, &sampled_count, err);
    SCOPED_FREE struct told_specimen *specimens =
        index_load(waits->index, process, TOLD_SPECIMENS, &matcher.specimen_count, err);
    int status = told && sampled && specimens ? 0 : -1;
    matcher.specimens = specimens;
    for (size_t i = 0; status == 0 && i < count; i++)
        status = add_wait(&matcher, &told[i]);
    for (size_t i = 0; status == 0 && i < sampled_count; i++)
        status = specimens_match_collectives(&matcher, &sampled[i]);
    return status;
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

static int longer_first(const void *left, const void *right)
{
    const struct wait_cause *a = left, *b = right;
    if (a->amount.seconds != b->amount.seconds)
        return a->amount.seconds > b->amount.seconds ? -1 : 1;
    return compare_reasons(&a->reason, &b->reason);
}

static void mark_untold_sites(struct waits *waits)
{
    for (struct wait_site *site = waits->sites; site < waits->sites + waits->site_count; site++)
        if (!site->waited.seconds && site->untold_seconds > site->seconds - RESOLUTION)
            site->waited.seconds = NAN;
}

int waits_finish(struct waits *waits, struct error *err)
{
    if (!waits->index)
        return 0;
    for (size_t i = 0; i < waits->index->process_count; i++)
        if (add_process(waits, &waits->index->processes[i], err) < 0)
            return -1;
    mark_untold_sites(waits);
    ARRAY_SORT(waits->causes, waits->cause_count, longer_first);
    return 0;
}

void waits_clear(struct waits *waits)
{
    if (waits->index)
        index_free(waits->index);
    for (size_t i = 0; i < waits->cause_count; i++)
        rank_set_clear(&waits->causes[i].ranks);
    free(waits->sites);
    free(waits->activities);
    free(waits->causes);
    *waits = (struct waits){0};
}
