/* Matches what ranks without a common clock have kept of the same messages and collectives. */
#include "base/keyed.h"
#include "result/waits/index.h"

#include <stdlib.h>

/* An error covers so many standard errors. */
static const double COVERAGE = 2;

/* A message or collective. Its late rank is the sender, or the member with the quickest call. */
struct instance {
    int seen;
    double seconds;
    int rank;
    int32_t site, activity;
};

struct group {
    int measured, last_rank;
};

/* The sampled waits that have one reason. */
struct share {
    struct wait_reason reason;
    double calls, seconds, squares;
};

/* Those of one rank and site. */
struct shares {
    struct keyset keys;
    struct share *items, all;
    size_t count;
};

struct matcher {
    struct waits *waits;
    struct keyset names, group_keys;
    struct instance *instances;
    struct group *groups;
    size_t instance_count, group_count;
};

static bool note_specimen(struct matcher *matcher, const struct sampled_site *sampled,
                          const struct told_specimen *specimen)
{
    uint64_t name[] = {(uint64_t)sampled->job, specimen->name};
    uint32_t members[] = {(uint32_t)sampled->job, specimen->group};
    struct instance *instance =
        KEYED_ELEMENT(&matcher->names, name, matcher->instances, matcher->instance_count);
    struct group *group =
        KEYED_ELEMENT(&matcher->group_keys, members, matcher->groups, matcher->group_count);
    if (!instance || !group)
        return false;
    if (!instance->seen++ || specimen->seconds < instance->seconds)
        *instance = (struct instance){instance->seen, specimen->seconds, sampled->rank,
                                      sampled->site, specimen->activity};
    /* A rank's sites follow one another. */
    group->measured += !group->measured || group->last_rank != sampled->rank;
    group->last_rank = sampled->rank;
    return true;
}

/* NULL also if several jobs have the name of this one, since they name their calls alike. */
static const struct instance *instance_of(const struct matcher *matcher, int32_t job, uint64_t name)
{
    uint64_t key[] = {(uint64_t)job, name};
    long number = is_ambiguous(matcher->waits->index, job)
                      ? -1
                      : keyset_find(&matcher->names, key, sizeof key);
    return number < 0 ? NULL : &matcher->instances[number];
}

static bool add_share(struct shares *shares, struct wait_reason reason, const struct instance *late,
                      double seconds)
{
    reason.late_rank = late->rank;
    reason.late_site = late->site;
    reason.activity = late->activity;
    struct share *share = KEYED_ELEMENT(&shares->keys, reason, shares->items, shares->count);
    if (!share)
        return false;
    share->reason = reason;
    struct share *sums[] = {share, &shares->all};
    for (size_t i = 0; i < ARRAY_LENGTH(sums); i++) {
        sums[i]->calls++;
        sums[i]->seconds += seconds;
        sums[i]->squares += seconds * seconds;
    }
    return true;
}

/* What the root of a sum of squares over `count` specimens means for the sum over all calls. */
static double sampling_error(double squares, double count, double calls)
{
    return count < calls ? COVERAGE * calls / count * sqrt(fmax(squares, 0) * (1 - count / calls))
                         : 0;
}

static bool add_part(struct waits *waits, struct wait whole, struct wait_reason reason, double part,
                     double calls, double error)
{
    struct wait *wait = ARRAY_APPEND(waits->items, waits->count);
    if (wait)
        *wait = (struct wait){reason,
                              whole.rank,
                              {calls, whole.amount.seconds * part,
                               whole.amount.error * part + error, whole.amount.basis},
                              whole.process};
    return wait;
}

/*
 * Divides a wait as its `count` specimens are divided, out of `calls`. If it is much longer than
 * they suggest, they have missed some long waits, and the rest keeps the reason that it has.
 */
static bool divide(struct waits *waits, struct wait whole, const struct shares *shares,
                   double count, double calls)
{
    const struct share *all = &shares->all;
    double scale = count ? fmax(calls / count, 1) : 0, suggested = all->seconds * scale;
    double spread = count ? all->squares - all->seconds * all->seconds / count : 0;
    double leeway = whole.amount.error + (count ? sampling_error(spread, count, calls) : 0);
    double explained = suggested > 0 && whole.amount.seconds <= suggested + leeway
                           ? 1
                           : suggested / whole.amount.seconds;
    for (const struct share *share = shares->items; share < shares->items + shares->count;
         share++) {
        double part = share->seconds / all->seconds;
        double squares = share->squares * (1 - 2 * part) + part * part * all->squares;
        if (!add_part(waits, whole, share->reason, part * explained, share->calls * scale,
                      sampling_error(squares, count, calls)))
            return false;
    }
    return explained >= 1 ||
           add_part(waits, whole, whole.reason, 1 - explained, count ? NAN : whole.amount.calls, 0);
}

static void clear_shares(struct shares *shares)
{
    keyset_clear(&shares->keys);
    free(shares->items);
}

/* The last to arrive does not wait, so its call is the transfer. The rest of the time is waiting.
 */
static bool match_collectives(const struct matcher *matcher, const struct sampled_site *sampled)
{
    struct wait whole = {{WAIT_LATE_ARRIVAL, sampled->site, RESULT_NONE, RESULT_NONE, RESULT_NONE},
                         sampled->rank,
                         {.basis = WAIT_ESTIMATED},
                         sampled->process};
    struct shares shares = {0};
    double count = 0, sum = 0, squares = 0;
    bool went_well = true;
    for (size_t i = 0; went_well && i < sampled->specimen_count; i++) {
        const struct told_specimen *own = &sampled->specimens[i];
        if (own->role != SPECIMEN_MET)
            continue;
        const struct instance *last = instance_of(matcher, sampled->job, own->name);
        uint32_t members[] = {(uint32_t)sampled->job, own->group};
        long group = keyset_find(&matcher->group_keys, members, sizeof members);
        if (!last || last->seen < 2 || last->seen != matcher->groups[group].measured)
            continue;
        if (last->seen < own->party)
            whole.amount.basis = WAIT_PARTIAL;
        count++;
        sum += last->seconds;
        squares += last->seconds * last->seconds;
        if (own->seconds > last->seconds)
            went_well = add_share(&shares, whole.reason, last, own->seconds - last->seconds);
    }
    double transfer = count ? fmin(sum / count * sampled->calls, sampled->seconds) : 0;
    if (!count || whole.amount.basis == WAIT_PARTIAL)
        matcher->waits->sites[sampled->site].untold_seconds += count ? transfer : sampled->seconds;
    if (count) {
        /* The sums were rounded apart, so a rank that never waited may seem to. */
        whole.amount.seconds =
            shares.count || count < sampled->calls ? sampled->seconds - transfer : 0;
        whole.amount.error =
            transfer + sampling_error(squares - sum * sum / count, count, sampled->calls);
        whole.amount.calls = shares.all.calls * sampled->calls / count;
        add_amount(&matcher->waits->sites[sampled->site].waited, &whole.amount);
    }
    if (went_well && whole.amount.seconds > 0)
        went_well = divide(matcher->waits, whole, &shares, count, sampled->calls);
    clear_shares(&shares);
    return went_well;
}

/* The wait knows its late rank, and learns from that rank's specimens where it was. */
static bool match_messages(const struct matcher *matcher, size_t position)
{
    struct waits *waits = matcher->waits;
    struct wait whole = waits->items[position];
    int32_t key[] = {whole.process, whole.reason.site};
    long number = keyset_find(&waits->index->sampled_keys, key, sizeof key);
    const struct sampled_site *sampled = number < 0 ? NULL : &waits->index->sampled[number];
    struct shares shares = {0};
    bool went_well = true;
    for (size_t i = 0; went_well && sampled && i < sampled->specimen_count; i++) {
        const struct told_specimen *own = &sampled->specimens[i];
        const struct instance *sent = instance_of(matcher, sampled->job, own->name);
        if (own->role == SPECIMEN_RECEIVED && own->seconds > 0 && sent &&
            sent->rank == own->party && own->party == whole.reason.late_rank)
            went_well = add_share(&shares, whole.reason, sent, own->seconds);
    }
    if (went_well && shares.count) {
        went_well = divide(waits, whole, &shares, shares.all.calls, whole.amount.calls);
        waits->items[position] = waits->items[--waits->count];
    }
    clear_shares(&shares);
    return went_well;
}

int waits_match_specimens(struct waits *waits)
{
    struct matcher matcher = {waits};
    const struct sampled_site *sampled = waits->index->sampled;
    size_t site_count = waits->index->sampled_count;
    bool went_well = true;
    for (size_t site = 0; site < site_count; site++)
        for (size_t i = 0; went_well && i < sampled[site].specimen_count; i++)
            if (sampled[site].specimens[i].role != SPECIMEN_RECEIVED)
                went_well = note_specimen(&matcher, &sampled[site], &sampled[site].specimens[i]);
    for (size_t i = 0, told = waits->count; went_well && i < told; i++)
        if (waits->items[i].amount.basis == WAIT_ESTIMATED)
            went_well = match_messages(&matcher, i);
    for (size_t site = 0; went_well && site < site_count; site++)
        went_well = match_collectives(&matcher, &sampled[site]);
    keyset_clear(&matcher.names);
    keyset_clear(&matcher.group_keys);
    free(matcher.instances);
    free(matcher.groups);
    return went_well ? 0 : -1;
}
