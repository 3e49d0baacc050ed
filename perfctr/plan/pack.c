#include "perfctr/plan/pack.h"

#include "base/array.h"
#include "perfctr/counters/probe.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Each trial costs system calls, so a cluster looks only at the latest bundles for room. */
enum { BUNDLES_TRIED = 4 };

/* Counters that stay together are a cluster, which has the number of one of them. */
enum { OUTSIDE = -1, PINNED = -2, LEFT_OVER = -3 };

/* The counters of one PMU, while they are packed. */
struct packer {
    struct packing *packing;
    struct needs *needs;
    long *clusters; /* for each needed counter */
    struct packed_bundle pinned;
    size_t first_bundle;
};

static struct needed_counter *counter_at(const struct packer *packer, size_t number)
{
    return &packer->needs->counters[number];
}

/* ---- Trials ---- */

/* A bundle with more than COUNTER_GROUP_MAX counters holds only their number. */
static void add_counter(struct packed_bundle *bundle, size_t counter)
{
    if (bundle->count++ < COUNTER_GROUP_MAX)
        bundle->counters[bundle->count - 1] = counter;
}

static struct packed_bundle with_cluster(const struct packer *packer, struct packed_bundle bundle,
                                         long cluster)
{
    for (size_t i = 0; i < packer->needs->counter_count; i++)
        if (packer->clusters[i] == cluster)
            add_counter(&bundle, i);
    return bundle;
}

/*
 * The instruction sets fix these codes for all their models, so they are no data of an
 * architecture. Taking another event for the instructions only changes the order in its bundle.
 */
static bool counts_instructions(const struct event_encoding *encoding)
{
    enum { X86_CODE = 0xc0, ARM_CODE = 0x08 };
    if (encoding->type == PERF_TYPE_HARDWARE)
        return (uint32_t)encoding->config == PERF_COUNT_HW_INSTRUCTIONS;
    return encoding->type != PERF_TYPE_SOFTWARE &&
           (encoding->config == X86_CODE || encoding->config == ARM_CODE);
}

/*
 * The slots must lead, and the evaluator expects their kinds right after them. Otherwise the
 * instructions lead: a marker reads the leader closest to its region.
 */
static int position_rank(const struct event_encoding *encoding)
{
    if (encoding->flags & ENCODING_SLOTS)
        return 0;
    if (encoding->flags & ENCODING_TOPDOWN)
        return 1 + encoding->topdown_kind;
    return UINT8_MAX + (counts_instructions(encoding) ? 2 : 3);
}

static int compare_positions(const void *left, const void *right, void *counters)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    int order = position_rank(&((struct needed_counter *)counters)[a].encoding) -
                position_rank(&((struct needed_counter *)counters)[b].encoding);
    return order ? order : (a > b) - (a < b);
}

static void put_in_order(const struct packer *packer, struct packed_bundle *bundle)
{
    qsort_r(bundle->counters, bundle->count, sizeof *bundle->counters, compare_positions,
            packer->needs->counters);
}

/* As counter_try_together(), with the pinned counters beside them. */
static int try_bundle(const struct packer *packer, struct packed_bundle bundle)
{
    struct event_encoding encodings[COUNTER_GROUP_MAX];
    for (size_t i = 0; i < packer->pinned.count; i++)
        add_counter(&bundle, packer->pinned.counters[i]);
    if (bundle.count > COUNTER_GROUP_MAX)
        return ENOSPC;
    const struct needed_counter *first = bundle.count ? counter_at(packer, *bundle.counters) : NULL;
    if (!first || first->encoding.flags & ENCODING_POWERCAP)
        return 0;
    put_in_order(packer, &bundle);
    for (size_t i = 0; i < bundle.count; i++)
        encodings[i] = counter_at(packer, bundle.counters[i])->encoding;
    return counter_try_together(encodings, bundle.count, first->scope);
}

static bool fits_with(const struct packer *packer, struct packed_bundle bundle, size_t counter)
{
    add_counter(&bundle, counter);
    return try_bundle(packer, bundle) == 0;
}

/* ---- Clusters ---- */

static void rename_cluster(struct packer *packer, long from, long to)
{
    for (size_t i = 0; i < packer->needs->counter_count; i++)
        if (packer->clusters[i] == from)
            packer->clusters[i] = to;
}

static bool is_topdown(const struct event_encoding *encoding)
{
    return encoding->flags & (ENCODING_SLOTS | ENCODING_TOPDOWN);
}

static bool are_one_topdown_set(const struct event_encoding *a, const struct event_encoding *b)
{
    return is_topdown(a) && is_topdown(b) && a->exclude_user == b->exclude_user &&
           a->exclude_kernel == b->exclude_kernel;
}

/* Each counter of the PMU of `first` starts alone, but for top-down ones, which cannot. */
static void start_clusters(struct packer *packer, size_t first)
{
    const struct needed_counter *model = counter_at(packer, first);
    for (size_t i = 0; i < packer->needs->counter_count; i++) {
        const struct needed_counter *counter = counter_at(packer, i);
        bool same_pmu = counter->scope == model->scope &&
                        strcmp(counter->encoding.pmu, model->encoding.pmu) == 0;
        packer->clusters[i] = same_pmu ? (long)i : OUTSIDE;
        for (size_t j = first; same_pmu && j < i && is_topdown(&counter->encoding); j++)
            if (packer->clusters[j] != OUTSIDE &&
                are_one_topdown_set(&counter_at(packer, j)->encoding, &counter->encoding))
                packer->clusters[i] = packer->clusters[j];
    }
}

static struct packed_bundle all_clusters(const struct packer *packer)
{
    struct packed_bundle all = {0};
    for (size_t i = 0; i < packer->needs->counter_count; i++)
        if (packer->clusters[i] >= 0)
            add_counter(&all, i);
    return all;
}

static void drop_refused(struct packer *packer)
{
    for (size_t i = 0; i < packer->needs->counter_count; i++) {
        if (packer->clusters[i] != (long)i)
            continue;
        struct packed_bundle alone = with_cluster(packer, (struct packed_bundle){0}, (long)i);
        int failure = try_bundle(packer, alone);
        if (!failure || failure == EBUSY)
            continue;
        for (size_t j = 0; j < alone.count && j < COUNTER_GROUP_MAX; j++)
            counter_at(packer, alone.counters[j])->failure = failure;
        rename_cluster(packer, (long)i, OUTSIDE);
    }
}

/* The tie's distinct clusters, as a list. */
static struct packed_bundle clusters_of(const struct packer *packer, const struct tie *tie,
                                        bool with_general)
{
    struct packed_bundle found = {0};
    for (size_t i = 0; i < tie->count && found.count < COUNTER_GROUP_MAX; i++) {
        long cluster = packer->clusters[tie->counters[i]];
        bool skipped =
            cluster < 0 || (!with_general && counter_at(packer, tie->counters[i])->is_general);
        for (size_t j = 0; j < found.count; j++)
            skipped |= (long)found.counters[j] == cluster;
        if (!skipped)
            add_counter(&found, (size_t)cluster);
    }
    return found;
}

static void follow_ties(struct packer *packer, enum tie_kind kind, bool with_general)
{
    for (const struct tie *tie = packer->needs->ties;
         tie < packer->needs->ties + packer->needs->tie_count; tie++) {
        struct packed_bundle tied = clusters_of(packer, tie, with_general), together = {0};
        if (tie->kind != kind || tied.count < 2)
            continue;
        for (size_t i = 0; i < tied.count; i++)
            together = with_cluster(packer, together, (long)tied.counters[i]);
        for (size_t i = try_bundle(packer, together) == 0 ? tied.count : 1; i-- > 1;)
            rename_cluster(packer, (long)tied.counters[i], (long)tied.counters[0]);
    }
}

/* How many other clusters formulas relate the counter to: 0, 1, or 2 for several. */
static int count_relations(const struct packer *packer, size_t counter)
{
    long first = OUTSIDE;
    for (const struct tie *tie = packer->needs->ties;
         tie < packer->needs->ties + packer->needs->tie_count; tie++) {
        bool has_it = false;
        for (size_t i = 0; i < tie->count && tie->kind != TIE_GROUP; i++)
            has_it |= tie->counters[i] == counter;
        struct packed_bundle tied =
            has_it ? clusters_of(packer, tie, false) : (struct packed_bundle){0};
        for (size_t i = 0; i < tied.count; i++) {
            if (first != OUTSIDE && first != (long)tied.counters[i])
                return 2;
            first = (long)tied.counters[i];
        }
    }
    return first != OUTSIDE;
}

/* One that formulas relate to just one cluster is better off in that cluster's turn. */
static void pin_general_counters(struct packer *packer)
{
    for (size_t i = 0; i < packer->needs->counter_count; i++) {
        const struct needed_counter *counter = counter_at(packer, i);
        bool wanted = packer->clusters[i] == (long)i && counter->is_general &&
                      counter->scope == EVENT_THREAD && count_relations(packer, i) != 1 &&
                      with_cluster(packer, (struct packed_bundle){0}, (long)i).count == 1;
        for (size_t j = 0; j < packer->needs->counter_count && wanted; j++)
            if (packer->clusters[j] == (long)j && j != i)
                wanted =
                    fits_with(packer, with_cluster(packer, (struct packed_bundle){0}, (long)j), i);
        if (wanted) {
            packer->clusters[i] = PINNED;
            add_counter(&packer->pinned, i);
        }
    }
}

/* ---- Bundles ---- */

static int add_bundle(struct packer *packer, struct packed_bundle bundle, struct error *err)
{
    struct packing *packing = packer->packing;
    return ARRAY_PUSH(packing->bundles, packing->count, bundle) < 0 ? error_no_memory(err) : 0;
}

static int place_cluster(struct packer *packer, long cluster, struct error *err)
{
    struct packing *packing = packer->packing;
    size_t own = packing->count - packer->first_bundle;
    for (size_t i = packing->count - (own < BUNDLES_TRIED ? own : BUNDLES_TRIED);
         i < packing->count; i++) {
        struct packed_bundle larger = with_cluster(packer, packing->bundles[i], cluster);
        if (try_bundle(packer, larger) == 0) {
            packing->bundles[i] = larger;
            return 0;
        }
    }
    return add_bundle(packer, with_cluster(packer, (struct packed_bundle){0}, cluster), err);
}

static int take_turns(struct packer *packer, struct error *err)
{
    for (enum tie_kind kind = 0; kind < TIE_GROUP; kind++)
        follow_ties(packer, kind, kind == TIE_EVENT);
    pin_general_counters(packer);
    for (enum tie_kind kind = TIE_RATIO; kind < TIE_KIND_COUNT; kind++)
        follow_ties(packer, kind, true);
    for (size_t i = 0; i < packer->needs->counter_count; i++)
        if (packer->clusters[i] == (long)i && place_cluster(packer, (long)i, err) < 0)
            return -1;
    return 0;
}

/* A side figure never costs a turn: it is pinned, joins a bundle that has room, or gives way. */
static void place_left_over(struct packer *packer, size_t counter)
{
    struct packing *packing = packer->packing;
    struct packed_bundle *roomy = NULL;
    size_t with_room = 0, own = packing->count - packer->first_bundle;
    for (size_t i = packer->first_bundle; i < packing->count; i++) {
        if (!fits_with(packer, packing->bundles[i], counter))
            continue;
        roomy = roomy ? roomy : &packing->bundles[i];
        with_room++;
    }
    if (roomy)
        add_counter(own > 1 && with_room == own ? &packer->pinned : roomy, counter);
}

static int pack_crowded(struct packer *packer, struct error *err)
{
    size_t count = packer->needs->counter_count;
    bool has_own = false;
    for (size_t i = 0; i < count; i++)
        has_own |= packer->clusters[i] >= 0 && counter_at(packer, i)->claim == CLAIM_OWN;
    for (size_t i = 0; i < count && has_own; i++)
        if (packer->clusters[i] >= 0 && counter_at(packer, i)->claim != CLAIM_OWN)
            packer->clusters[i] = LEFT_OVER;
    struct packed_bundle own = all_clusters(packer);
    if ((try_bundle(packer, own) == 0 ? add_bundle(packer, own, err) : take_turns(packer, err)) < 0)
        return -1;
    for (enum claim claim = CLAIM_SIDE; claim <= CLAIM_STAND_IN; claim++)
        for (size_t i = 0; i < count; i++)
            if (packer->clusters[i] == LEFT_OVER && counter_at(packer, i)->claim == claim)
                place_left_over(packer, i);
    packer->pinned.pinned = true;
    return packer->pinned.count ? add_bundle(packer, packer->pinned, err) : 0;
}

static int pack_pmu(struct packer *packer, size_t first, struct error *err)
{
    int failure = try_bundle(packer, all_clusters(packer));
    if (failure) {
        drop_refused(packer);
        failure = try_bundle(packer, all_clusters(packer));
    }
    struct packed_bundle all = all_clusters(packer);
    if (!failure)
        return all.count ? add_bundle(packer, all, err) : 0;
    packer->packing->is_crowded |= counter_at(packer, first)->encoding.type != PERF_TYPE_SOFTWARE;
    return pack_crowded(packer, err);
}

static void tell_counters(const struct packing *packing, struct needs *needs, size_t bundle)
{
    for (size_t i = 0; i < packing->bundles[bundle].count; i++) {
        struct needed_counter *counter = &needs->counters[packing->bundles[bundle].counters[i]];
        counter->bundle = (int)bundle;
        counter->position = (int)i;
    }
}

int pack_counters(struct packing *packing, struct needs *needs, struct error *err)
{
    SCOPED_FREE long *clusters = array_new(needs->counter_count, sizeof *clusters);
    SCOPED_FREE bool *is_done = array_new(needs->counter_count, sizeof *is_done);
    int status = clusters && is_done ? 0 : error_no_memory(err);
    for (size_t i = 0; i < needs->counter_count; i++)
        needs->counters[i].bundle = PLAN_NONE;
    for (size_t first = 0; first < needs->counter_count && status == 0; first++) {
        if (is_done[first])
            continue;
        struct packer packer = {packing, needs, clusters, .first_bundle = packing->count};
        start_clusters(&packer, first);
        for (size_t i = first; i < needs->counter_count; i++)
            is_done[i] |= clusters[i] != OUTSIDE;
        status = pack_pmu(&packer, first, err);
        for (size_t i = packer.first_bundle; i < packing->count; i++) {
            put_in_order(&packer, &packing->bundles[i]);
            tell_counters(packing, needs, i);
        }
    }
    return status;
}

void pack_join_software(struct packing *packing, struct needs *needs)
{
    struct packed_bundle *software = NULL, *other = NULL;
    size_t own = 0;
    for (struct packed_bundle *it = packing->bundles; it < packing->bundles + packing->count;
         it++) {
        const struct needed_counter *leader = &needs->counters[it->counters[0]];
        if (leader->scope != EVENT_THREAD)
            continue;
        *(leader->encoding.type == PERF_TYPE_SOFTWARE ? &software : &other) = it;
        own++;
    }
    if (own != 2 || !software || !other || software->count + other->count > COUNTER_GROUP_MAX)
        return;
    /* On the other kind of core of a hybrid processor, the software events would not count. */
    if (memcmp(needs->counters[software->counters[0]].encoding.cpus,
               needs->counters[other->counters[0]].encoding.cpus, sizeof(cpu_mask)) != 0)
        return;
    for (size_t i = 0; i < software->count; i++)
        add_counter(other, software->counters[i]);
    software->count = 0;
    tell_counters(packing, needs, (size_t)(other - packing->bundles));
}
