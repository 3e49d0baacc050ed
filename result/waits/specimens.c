#include "result/waits/specimens.h"

#include "base/keyed.h"

#include <stdlib.h>

/* An error covers so many standard errors. */
static const double COVERAGE = 2;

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

int specimens_note(struct waits_index *index, const struct told_process *process,
                   const struct told_specimen *specimen)
{
    uint64_t name[] = {(uint64_t)process->job, specimen->name};
    uint32_t members[] = {(uint32_t)process->job, specimen->group};
    struct instance *instance =
        KEYED_ELEMENT(&index->instance_keys, name, index->instances, index->instance_count);
    struct member_group *group =
        KEYED_ELEMENT(&index->group_keys, members, index->groups, index->group_count);
    if (!instance || !group)
        return -1;
    if (!instance->seen++ || specimen->seconds < instance->seconds)
        *instance = (struct instance){instance->seen, specimen->seconds, process->rank,
                                      specimen->site, specimen->activity};
    group->measured += !group->measured || group->last_rank != process->rank;
    group->last_rank = process->rank;
    return 0;
}

/* NULL also if several jobs have the name of this one, since they name their calls alike. */
static const struct instance *instance_of(const struct waits_index *index, int32_t job,
                                          uint64_t name)
{
    uint64_t key[] = {(uint64_t)job, name};
    long number =
        is_ambiguous(index, job) ? -1 : keyset_find(&index->instance_keys, key, sizeof key);
    return number < 0 ? NULL : &index->instances[number];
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

static bool add_part(const struct matcher *matcher, struct wait whole, struct wait_reason reason,
                     double part, double calls, double error)
{
    struct wait wait = {reason,
                        {calls, whole.amount.seconds * part, whole.amount.error * part + error,
                         whole.amount.basis}};
    return waits_add_to_cause(matcher->waits, matcher->process->rank, &wait) == 0;
}

/*
 * Divides a wait as its `count` specimens are divided, out of `calls`. If it is much longer than
 * they suggest, they have missed some long waits, and the rest keeps the reason that it has.
 */
static bool divide(const struct matcher *matcher, struct wait whole, const struct shares *shares,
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
        if (!add_part(matcher, whole, share->reason, part * explained, share->calls * scale,
                      sampling_error(squares, count, calls)))
            return false;
    }
    return explained >= 1 || add_part(matcher, whole, whole.reason, 1 - explained,
                                      count ? NAN : whole.amount.calls, 0);
}

static void clear_shares(struct shares *shares)
{
    keyset_clear(&shares->keys);
    free(shares->items);
}

/* The last to arrive does not wait, so its call is the transfer. The rest of the time is waiting.
 */
int specimens_match_collectives(const struct matcher *matcher, const struct sampled_site *sampled)
{
    const struct waits_index *index = matcher->waits->index;
    int32_t job = matcher->process->job;
    struct wait whole = {{WAIT_LATE_ARRIVAL, sampled->site, RESULT_NONE, RESULT_NONE, RESULT_NONE},
                         {.basis = WAIT_ESTIMATED}};
    struct shares shares = {0};
    double count = 0, sum = 0, squares = 0;
    bool went_well = true;
    for (size_t i = 0; went_well && i < matcher->specimen_count; i++) {
        const struct told_specimen *own = &matcher->specimens[i];
        if (own->site != sampled->site || own->role != SPECIMEN_MET)
            continue;
        const struct instance *last = instance_of(index, job, own->name);
        uint32_t members[] = {(uint32_t)job, own->group};
        long group = keyset_find(&index->group_keys, members, sizeof members);
        if (!last || last->seen < 2 || last->seen != index->groups[group].measured)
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
        went_well = divide(matcher, whole, &shares, count, sampled->calls);
    clear_shares(&shares);
    return went_well ? 0 : error_no_memory(matcher->err);
}

static const struct told_specimen *find_named(const struct told_specimen *specimens, size_t count,
                                              uint64_t name)
{
    for (size_t i = 0; i < count; i++)
        if (specimens[i].name == name)
            return &specimens[i];
    return NULL;
}

/* The wait knows its late rank, and learns from that rank's specimens where it was. */
int specimens_match_messages(const struct matcher *matcher, const struct wait *wait)
{
    const struct waits_index *index = matcher->waits->index;
    const struct told_process *late =
        index_find(index, matcher->process->job, wait->reason.late_rank);
    size_t count = 0;
    SCOPED_FREE struct told_specimen *all_sent =
        late ? index_load(index, late, TOLD_SENT, &count, matcher->err) : NULL;
    if (late && !all_sent)
        return -1;
    SCOPED(clear_shares) struct shares shares = {0};
    bool went_well = true;
    for (size_t i = 0; went_well && late && i < matcher->specimen_count; i++) {
        const struct told_specimen *own = &matcher->specimens[i];
        if (own->site != wait->reason.site || own->role != SPECIMEN_RECEIVED ||
            own->party != late->rank || !(own->seconds > 0))
            continue;
        const struct told_specimen *sent = find_named(all_sent, count, own->name);
        if (sent)
            went_well = add_share(
                &shares, wait->reason,
                &(struct instance){.rank = late->rank, sent->site, sent->activity}, own->seconds);
    }
    if (went_well)
        went_well = shares.count
                        ? divide(matcher, *wait, &shares, shares.all.calls, wait->amount.calls)
                        : waits_add_to_cause(matcher->waits, matcher->process->rank, wait) == 0;
    return went_well ? 0 : error_no_memory(matcher->err);
}
