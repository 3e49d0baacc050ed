#include "report/digest/digest.h"

#include "base/keyed.h"

#include <stdlib.h>

static int add_total(struct digest *digest, const struct total *total, int32_t timing_group,
                     struct error *err)
{
    int32_t key[] = {total->region, total->group};
    struct entry *entry =
        KEYED_ELEMENT(&digest->entry_keys, key, digest->entries, digest->entry_count);
    if (!entry)
        return error_no_memory(err);
    entry->region = total->region;
    entry->group = total->group;
    entry->value_count = result_value_count(digest->result, total->group);
    entry->repeated += total_repeats_time(total, digest->result, timing_group);
    return entry_add(entry, digest->place_count - 1, total, err);
}

static int add_user_event(struct digest *digest, const struct result_user_event *event,
                          struct error *err)
{
    int32_t sighting[] = {event->name, digest->ranks[digest->rank_count - 1].repeat};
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

static int add_place(struct digest *digest, const struct result_place *place, int position,
                     struct error *err)
{
    struct digest_place *added = ARRAY_APPEND(digest->places, digest->place_count);
    if (!added)
        return error_no_memory(err);
    *added = (struct digest_place){digest->rank_count - 1, place->kind, place->cpu,
                                   place->kind == PLACE_THREAD ? place->thread : position};

    SCOPED(totals_clear) struct totals totals = {0};
    int status = totals_by_region(&totals, digest->result, place, err);
    int32_t timing_group = totals_timing_group(&totals);
    for (size_t i = 0; status == 0 && i < totals.count; i++)
        status = add_total(digest, &totals.items[i], timing_group, err);
    for (size_t i = 0; status == 0 && i < place->user_event_count; i++)
        if (place->user_events[i].count)
            status = add_user_event(digest, &place->user_events[i], err);
    if (status < 0)
        return -1;
    return calltree_add(&digest->calltree, digest->result, place, digest->place_count - 1, err);
}

int digest_add_rank(struct digest *digest, const struct result_rank *rank, struct error *err)
{
    for (size_t i = 0; !digest->rank_count && i < rank->metadata.count; i++)
        if (!waits_is_key(rank->metadata.items[i - i % 2]) &&
            !sampled_is_key(rank->metadata.items[i - i % 2]) &&
            !loops_is_key(rank->metadata.items[i - i % 2]))
            strlist_add(&digest->metadata, rank->metadata.items[i]);
    struct result_rank *added = ARRAY_APPEND(digest->ranks, digest->rank_count);
    if (!added || digest->metadata.failed)
        return error_no_memory(err);
    *added = (struct result_rank){.rank = rank->rank,
                                  .repeat = rank->repeat,
                                  .host = rank->host,
                                  .machine = rank->machine,
                                  .exit_status = rank->exit_status,
                                  .mpi_processes = rank->mpi_processes,
                                  .mpi_jobs = rank->mpi_jobs,
                                  .is_unfinished = rank->is_unfinished,
                                  .has_vanished = rank->has_vanished};
    if (keyset_add(&digest->repeats, &rank->repeat, sizeof rank->repeat) < 0)
        return error_no_memory(err);

    if (curves_add(&digest->curves, digest->result, rank, digest->place_count, err) < 0 ||
        traffic_add(&digest->traffic, rank, err) < 0 ||
        findings_add_rank(&digest->findings, digest->result, rank, err) < 0 ||
        waits_add_rank(&digest->waits, rank, err) < 0)
        return -1;
    for (size_t i = 0; i < rank->place_count; i++)
        if (add_place(digest, &rank->places[i], (int)i, err) < 0)
            return -1;
    return 0;
}

void digest_clear(struct digest *digest)
{
    for (size_t i = 0; i < digest->entry_count; i++)
        entry_clear(&digest->entries[i]);
    free(digest->entries);
    free(digest->ranks);
    free(digest->places);
    free(digest->user_events);
    strlist_clear(&digest->metadata);
    calltree_clear(&digest->calltree);
    curves_clear(&digest->curves);
    traffic_clear(&digest->traffic);
    findings_clear(&digest->findings);
    waits_clear(&digest->waits);
    keyset_clear(&digest->repeats);
    keyset_clear(&digest->entry_keys);
    keyset_clear(&digest->user_event_keys);
    keyset_clear(&digest->user_event_runs);
    *digest = (struct digest){0};
}
