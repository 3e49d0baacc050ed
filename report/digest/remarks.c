#include "report/digest/remarks.h"

#include "base/keyed.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

static const double NOTABLE_IMBALANCE = 1.2; /* the slowest place over the mean */
static const double NOTABLE_LOSS = 0.02;     /* of the longest time in the run */
static const double NOTABLE_SHARE = 0.2;
static const double LOW_COVERAGE = 0.75;
static const double SHORTEST_TRUSTED_CALL = 1e-6;
static const double NOTABLE_CALLS =
    1000; /* a short function that is seldom called misleads nobody */

enum { MOST_NAMED = 3, PLACE_NAME_SIZE = 48 };

/* Seconds are those of one run, in the mean of the runs. */
struct entry_figures {
    const struct summary_row *row;
    double own_sum, own_mean, own_peak, longest;
    size_t slowest_place;
    double per_call, most_calls;
    double coverage;
    const char *least_covered;
};

int remarks_add_row(struct remarks *remarks, const struct digest *digest, size_t row,
                    const struct figures *figures, struct error *err)
{
    const struct result_group *group = &digest->result->groups[figures->row->group];
    struct column_figures own = figures_of(figures, EXCLUSIVE, LEDGER_TIME);
    struct column_figures time = figures_of(figures, INCLUSIVE, LEDGER_TIME);
    struct column_figures calls = figures_of(figures, INCLUSIVE, LEDGER_CALLS);
    struct entry_figures entry = {.row = figures->row,
                                  .own_sum = own.count ? digest_weight(digest, row) * own.sum /
                                                             (double)figures->row->run_count
                                                       : 0,
                                  .own_mean = own.mean,
                                  .own_peak = own.peak,
                                  .longest = time.maximum,
                                  .slowest_place = own.highest,
                                  .per_call = time.sum / calls.sum,
                                  .most_calls = calls.maximum,
                                  .coverage = 1};
    for (size_t column = LEDGER_EVENTS; column < LEDGER_EVENTS + group->event_count; column++) {
        double coverage = figures_of(figures, INCLUSIVE, column).coverage;
        if (coverage < entry.coverage) {
            entry.coverage = coverage;
            entry.least_covered = ledger_column_name(group, column);
        }
    }
    return ARRAY_PUSH(remarks->entries, remarks->entry_count, entry) < 0 ? error_no_memory(err) : 0;
}

/* Takes over `text`. */
static void add(struct remarks *remarks, enum remark_topic topic, const char *title, char *text)
{
    if (text && ARRAY_PUSH(remarks->items, remarks->count, {title, topic, text}) == 0)
        return;
    free(text);
    remarks->failed = true;
}

/* To the last remark. */
static void add_region(struct remarks *remarks, int32_t region)
{
    if (remarks->failed)
        return;
    struct remark *last = &remarks->items[remarks->count - 1];
    for (size_t i = 0; i < last->region_count; i++)
        if (last->regions[i] == region)
            return;
    remarks->failed = ARRAY_PUSH(last->regions, last->region_count, region) < 0;
}

static const struct result_region *region_of(const struct digest *digest,
                                             const struct entry_figures *figures)
{
    return &digest->result->regions[figures->row->region];
}

static bool has_several_ranks(const struct digest *digest)
{
    return digest->lineup.rank_count > digest->lineup.repeats.count;
}

/* As much as tells it from the other places of its run. */
static char *name_place(char name[static PLACE_NAME_SIZE], const struct digest *digest,
                        size_t number)
{
    const struct lineup *lineup = &digest->lineup;
    const struct lineup_place *place = &lineup->places[number];
    int length = 0;
    if (has_several_ranks(digest))
        length = snprintf(name, PLACE_NAME_SIZE, "rank %d", lineup->ranks[place->rank].rank);
    if (!length || lineup->place_count > lineup->rank_count)
        snprintf(name + length, PLACE_NAME_SIZE - (size_t)length, "%s%s %d", length ? ", " : "",
                 place->kind == PLACE_CPU ? "CPU" : "thread",
                 place->kind == PLACE_CPU ? place->cpu : place->thread);
    return name;
}

static void find_missing_ranks(struct remarks *remarks, const struct digest *digest)
{
    SCOPED(strlist_clear) struct strlist some = {0};
    int expected = digest->result->expected_ranks;
    size_t present = rank_set_size(&digest->lineup.numbers);
    if (!present || present >= (size_t)expected)
        return;
    for (int rank = 0; rank < expected && some.count < MOST_NAMED && !some.failed; rank++)
        if (!rank_set_has(&digest->lineup.numbers, rank))
            strlist_addf(&some, "%d", rank);
    SCOPED_FREE char *list = strlist_join(&some, ", ");
    add(remarks, REMARK_TRUST, "Missing ranks",
        list ? text_format("%zu of %d ranks left no results, among them %s.",
                           (size_t)expected - present, expected, list)
             : NULL);
}

static void find_failed_ranks(struct remarks *remarks, const struct digest *digest)
{
    size_t count = digest->lineup.failed_count;
    const struct lineup_rank *first = count ? &digest->lineup.first_failed : NULL;
    if (first && has_several_ranks(digest))
        add(remarks, REMARK_TRUST, "Failed run",
            text_format("%zu rank%s failed; rank %d ended with status %d.", count,
                        count > 1 ? "s" : "", first->rank, first->exit_status));
    else if (first)
        add(remarks, REMARK_TRUST, "Failed run",
            text_format("The command ended with status %d.", first->exit_status));
}

/* A thread that waits shows a fault elsewhere, and a placeholder names nothing to look at. */
static bool is_work(const struct result_region *region)
{
    return (region->role == REGION_OWN || region->role == REGION_OPENMP_SHARE) &&
           !region->placeholder;
}

static int most_uneven_first(const void *left, const void *right)
{
    const struct entry_figures *a = left, *b = right;
    double x = a->own_peak - a->own_mean, y = b->own_peak - b->own_mean;
    return (x < y) - (x > y);
}

/* Samples are left out: they differ between threads by chance, and repeat the timers' time. */
static void find_imbalance(struct remarks *remarks, const struct digest *digest)
{
    SCOPED_FREE struct entry_figures *uneven = NULL;
    SCOPED(keyset_clear) struct keyset named = {0};
    const struct entry_figures *end = remarks->entries + remarks->entry_count;
    size_t count = 0;
    double longest = 0;
    for (const struct entry_figures *it = remarks->entries; it < end; it++)
        longest = fmax(longest, it->longest);
    for (const struct entry_figures *it = remarks->entries; it < end; it++)
        if (is_work(region_of(digest, it)) && region_of(digest, it)->kind != REGION_SAMPLE &&
            it->own_peak > NOTABLE_IMBALANCE * it->own_mean &&
            it->own_peak - it->own_mean > NOTABLE_LOSS * longest)
            remarks->failed |= ARRAY_PUSH(uneven, count, *it) < 0;
    ARRAY_SORT(uneven, count, most_uneven_first);
    for (size_t i = 0; i < count && named.count < MOST_NAMED; i++) {
        const struct entry_figures *it = &uneven[i];
        char place[PLACE_NAME_SIZE];
        if (keyset_add(&named, &it->row->region, sizeof(int32_t)) < 0 || !named.added)
            continue;
        add(remarks, REMARK_FAULT, "Load imbalance",
            text_format("takes %.4g s of its own on %s, %.2f times the mean of %.4g s.",
                        it->own_peak, name_place(place, digest, it->slowest_place),
                        it->own_peak / it->own_mean, it->own_mean));
        add_region(remarks, it->row->region);
    }
}

static void find_shared_cpus(struct remarks *remarks, const struct digest *digest,
                             const struct tenancy *tenancy)
{
    const struct lineup *lineup = &digest->lineup;
    char first[PLACE_NAME_SIZE], second[PLACE_NAME_SIZE], others[64] = "";
    if (!tenancy->shared_cpus)
        return;
    if (tenancy->shared_cpus > lineup->repeats.count)
        snprintf(others, sizeof others, " In all, %.0f CPUs were shared.",
                 ceil((double)tenancy->shared_cpus / (double)lineup->repeats.count));
    add(remarks, REMARK_FAULT, "Shared CPUs",
        text_format(
            "CPU %d of %s was shared by %s and %s%s. Their times include waiting for it.%s",
            lineup->places[tenancy->example[0]].cpu,
            result_string(digest->result, lineup_rank_of(lineup, tenancy->example[0])->host),
            name_place(first, digest, tenancy->example[0]),
            name_place(second, digest, tenancy->example[1]),
            tenancy->example_count > 2 ? ", among others" : "", others));
}

static void find_low_coverage(struct remarks *remarks)
{
    const struct entry_figures *lowest = NULL;
    for (size_t i = 0; i < remarks->entry_count; i++)
        if (remarks->entries[i].coverage < (lowest ? lowest->coverage : LOW_COVERAGE))
            lowest = &remarks->entries[i];
    if (lowest)
        add(remarks, REMARK_TRUST, "Low multiplex coverage",
            text_format("%s was counted for as little as %.1f%% of the time, and scaled up. "
                        "Measure fewer events at once for exact counts.",
                        lowest->least_covered, 100 * lowest->coverage));
}

static uint32_t flags_of(const struct digest *digest, const struct entry_figures *figures)
{
    enum region_kind kind = region_of(digest, figures)->kind;
    uint32_t flags = figures->row->flags;
    if (kind == REGION_FUNCTION && figures->most_calls < NOTABLE_CALLS)
        return flags & ~(uint32_t)ROW_TOO_SHORT;
    bool is_short = kind != REGION_SAMPLE && !(flags & ROW_THROTTLED) && figures->per_call > 0 &&
                    figures->per_call < SHORTEST_TRUSTED_CALL;
    return is_short ? flags | ROW_TOO_SHORT : flags;
}

static void find_flagged(struct remarks *remarks, const struct digest *digest)
{
    static const struct {
        enum row_flag flag;
        const char *title, *text;
    } kinds[] = {
        {ROW_TOO_SHORT, "Too short to trust", "is so short that measuring it distorts its values."},
        {ROW_OPEN, "Left open", "was still running when its process ended."},
        {ROW_OVERLAPPED, "Overlapping regions",
         "outlasted the region around it, whose exclusive values are thus unknown."},
        {ROW_THROTTLED, "Throttled", "was called so often that its later calls were not timed."}};
    for (size_t kind = 0; kind < ARRAY_LENGTH(kinds); kind++)
        for (size_t i = 0, found = 0; i < remarks->entry_count; i++) {
            if (!(flags_of(digest, &remarks->entries[i]) & kinds[kind].flag))
                continue;
            if (!found++)
                add(remarks, REMARK_TRUST, kinds[kind].title, strdup(kinds[kind].text));
            add_region(remarks, remarks->entries[i].row->region);
        }
}

static void find_shares(struct remarks *remarks, const struct digest *digest)
{
    const struct result *result = digest->result;
    SCOPED_FREE double *own = array_new(result->region_count, sizeof *own);
    double total = 0, in_mpi = 0;
    size_t timers = 0;
    int32_t hottest = RESULT_NONE;
    remarks->failed |= !own;
    for (size_t i = 0; own && i < remarks->entry_count; i++) {
        const struct entry_figures *it = &remarks->entries[i];
        const struct result_region *region = region_of(digest, it);
        int32_t number = it->row->region;
        if (region->kind != REGION_SAMPLE) {
            timers += own[number] == 0 && it->own_sum > 0;
            total += it->own_sum;
            if (region->role >= REGION_MPI_CALL && region->role <= REGION_MPI_WAIT)
                in_mpi += it->own_sum;
        }
        own[number] += it->own_sum;
        if (is_work(region) && (hottest == RESULT_NONE || own[number] > own[hottest]))
            hottest = number;
    }
    if (hottest != RESULT_NONE && timers > 1 && own[hottest] > NOTABLE_SHARE * total) {
        add(remarks, REMARK_SHARE, "Hot spot",
            text_format("takes %.1f%% of the measured time.", 100 * own[hottest] / total));
        add_region(remarks, hottest);
    }
    if (in_mpi > NOTABLE_SHARE * total)
        add(remarks, REMARK_SHARE, "Communication",
            text_format("MPI calls take %.1f%% of the measured time.", 100 * in_mpi / total));
}

int remarks_finish(struct remarks *remarks, const struct digest *digest,
                   const struct tenancy *tenancy, struct error *err)
{
    find_missing_ranks(remarks, digest);
    find_failed_ranks(remarks, digest);
    find_imbalance(remarks, digest);
    find_shared_cpus(remarks, digest, tenancy);
    find_low_coverage(remarks);
    find_flagged(remarks, digest);
    find_shares(remarks, digest);
    return remarks->failed ? error_no_memory(err) : 0;
}

void remarks_clear(struct remarks *remarks)
{
    for (size_t i = 0; i < remarks->count; i++) {
        free(remarks->items[i].text);
        free(remarks->items[i].regions);
    }
    free(remarks->items);
    free(remarks->entries);
    *remarks = (struct remarks){0};
}
