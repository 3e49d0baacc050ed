#include "report/digest/lineup.h"

#include "base/array.h"

static void note_end(struct lineup *lineup, const struct result_rank *rank,
                     const struct lineup_rank *brief)
{
    if (!lineup->rank_count)
        lineup->first_status = rank->exit_status;
    if (!lineup->has_bad_rank &&
        (rank->exit_status > 0 || rank->is_unfinished || rank->has_vanished)) {
        lineup->has_bad_rank = true;
        lineup->bad_status = rank->exit_status;
        lineup->bad_is_unfinished = rank->is_unfinished;
    }
    if (rank->exit_status > 0 && !lineup->failed_count++)
        lineup->first_failed = *brief;
    lineup->mpi_jobs += rank->mpi_jobs;
    if (rank->mpi_processes > lineup->most_mpi_processes)
        lineup->most_mpi_processes = rank->mpi_processes;
}

int lineup_add(struct lineup *lineup, const struct result_rank *rank, bool is_listed)
{
    struct lineup_rank brief = {rank->rank, rank->repeat, rank->host, rank->machine,
                                rank->exit_status};
    note_end(lineup, rank, &brief);
    if (keyset_add(&lineup->repeats, &rank->repeat, sizeof rank->repeat) < 0 ||
        keyset_add(&lineup->hosts, &rank->host, sizeof rank->host) < 0 ||
        rank_set_add(&lineup->numbers, (struct rank_range){rank->rank, rank->rank}) < 0)
        return -1;
    if (!is_listed) {
        lineup->rank_count++;
        lineup->place_count += rank->place_count;
        return 0;
    }
    int status = ARRAY_PUSH(lineup->ranks, lineup->rank_count, brief);
    for (size_t i = 0; status == 0 && i < rank->place_count; i++) {
        const struct result_place *place = &rank->places[i];
        status = ARRAY_PUSH(lineup->places, lineup->place_count,
                            {lineup->rank_count - 1, place->kind, place->cpu,
                             place->kind == PLACE_THREAD ? place->thread : (int)i});
    }
    return status;
}

static int compare_cpus(const struct lineup *lineup, size_t first, size_t second)
{
    const struct lineup_rank *a = lineup_rank_of(lineup, first),
                             *b = lineup_rank_of(lineup, second);
    int x = lineup->places[first].cpu, y = lineup->places[second].cpu;
    if (a->repeat != b->repeat)
        return a->repeat < b->repeat ? -1 : 1;
    if (a->host != b->host)
        return a->host < b->host ? -1 : 1;
    return (x > y) - (x < y);
}

static int compare_tenants(const void *left, const void *right, void *lineup)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = compare_cpus(lineup, a, b);
    return order ? order : (a > b) - (a < b);
}

int lineup_tenancy(const struct lineup *lineup, struct tenancy *tenancy)
{
    SCOPED_FREE uint32_t *pinned = array_new(lineup->place_count, sizeof *pinned);
    size_t count = 0;
    *tenancy = (struct tenancy){0};
    if (!pinned)
        return -1;
    for (size_t i = 0; i < lineup->place_count; i++)
        if (lineup->places[i].cpu != RESULT_NONE)
            pinned[count++] = i;
    qsort_r(pinned, count, sizeof *pinned, compare_tenants, (void *)lineup);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_cpus(lineup, pinned[first], pinned[end]) == 0)
            end++;
        tenancy->used_cpus++;
        if (end - first > 1 &&
            (!tenancy->shared_cpus++ || pinned[first + 1] < tenancy->example[1])) {
            tenancy->example[0] = pinned[first];
            tenancy->example[1] = pinned[first + 1];
            tenancy->example_count = end - first;
        }
    }
    return 0;
}

void lineup_clear(struct lineup *lineup)
{
    free(lineup->ranks);
    free(lineup->places);
    keyset_clear(&lineup->repeats);
    keyset_clear(&lineup->hosts);
    rank_set_clear(&lineup->numbers);
    *lineup = (struct lineup){0};
}
