#include "intercept/mpi/tally.h"

#include "base/map.h"
#include "runtime/core/tag.h"

#include <pthread.h>

/* Beyond the first, a site's waits are kept by rank alone, and beyond the second, without a cause.
 */
enum { MOST_FULL_CAUSES = 4096, MOST_CAUSES = 8192, MOST_ACTIVITIES = 4096 };

static struct map activities = MAP_OF(int32_t), waits = MAP_OF(struct live_wait *);
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

bool tally_add_site(struct site *site)
{
    pthread_mutex_lock(&lock);
    int32_t region = site->totals ? LIVE_NONE : corescope_region_number(site->region);
    if (region != LIVE_NONE) {
        struct live_site model = {{LIVE_SITE, sizeof model}, (uint32_t)region};
        struct live_site *totals = corescope_add_entry(&model.entry, &site->number);
        __atomic_store_n(&site->totals, totals, __ATOMIC_RELEASE);
    }
    bool has_totals = site->totals;
    pthread_mutex_unlock(&lock);
    return has_totals;
}

int32_t tally_activity(struct region *timer, struct site *site, bool is_in_call)
{
    struct live_activity model = {
        {LIVE_ACTIVITY, sizeof model}, LIVE_NONE, tally_site(site), is_in_call};
    uint64_t key = tag_mix(tag_mix(0, (uintptr_t)timer), (uintptr_t)site + is_in_call) | 1;
    pthread_mutex_lock(&lock);
    int32_t *known = map_find(&activities, key), number = known ? *known : LIVE_NONE;
    if (!known && activities.count < MOST_ACTIVITIES && (known = map_add(&activities, key))) {
        model.timer = timer ? corescope_region_number(timer) : LIVE_NONE;
        corescope_add_entry(&model.entry, &number);
        *known = number;
    }
    pthread_mutex_unlock(&lock);
    return number;
}

static uint64_t pair_of(int32_t first, int32_t second)
{
    return (uint64_t)(uint32_t)first << 32 | (uint32_t)second;
}

/* Needs the lock. Adds the entry if it is new, unless there are `most` already. */
static struct live_wait *find_wait(const struct live_wait *wait, size_t most)
{
    uint64_t key = tag_mix(0, (uint64_t)wait->site << 8 | wait->kind << 1 | wait->is_estimate);
    key = tag_mix(key, pair_of(wait->late.site, wait->late.activity));
    key = tag_mix(key, (uint32_t)wait->late.rank) | 1;
    struct live_wait **known = map_find(&waits, key);
    if (known || waits.count >= most || !(known = map_add(&waits, key)))
        return known ? *known : NULL;
    struct live_wait model = {
        {LIVE_WAIT, sizeof model}, wait->site, wait->kind, wait->late, wait->is_estimate};
    int32_t number;
    return *known = corescope_add_entry(&model.entry, &number);
}

void tally_wait(struct site *site, struct live_wait wait)
{
    wait.site = (uint32_t)site->number;
    pthread_mutex_lock(&lock);
    struct live_wait *sum = find_wait(&wait, MOST_FULL_CAUSES);
    wait.late.site = wait.late.activity = LIVE_NONE;
    sum = sum ? sum : find_wait(&wait, MOST_CAUSES);
    wait.late.rank = LIVE_NONE;
    sum = sum ? sum : find_wait(&wait, SIZE_MAX);
    if (sum) {
        sum->calls += wait.calls;
        sum->ticks += wait.ticks;
        sum->error_ticks += wait.error_ticks;
    }
    pthread_mutex_unlock(&lock);
}

static struct specimen *highest_of(struct live_specimens *specimens)
{
    struct specimen *highest = specimens->items;
    for (struct specimen *at = highest; at < specimens->items + specimens->count; at++)
        if (specimen_lot(at->name) > specimen_lot(highest->name))
            highest = at;
    return highest;
}

void tally_specimen(struct site *site, struct specimen specimen)
{
    int32_t number;
    if (!site->specimens) {
        struct live_specimens model = {{LIVE_SPECIMENS, sizeof model}, (uint32_t)site->number};
        if (!(site->specimens = corescope_add_entry(&model.entry, &number)))
            return;
    }
    struct live_specimens *specimens = site->specimens;
    if (specimens->count < SITE_SPECIMENS) {
        specimens->items[specimens->count] = specimen;
        __atomic_store_n(&specimens->count, specimens->count + 1, __ATOMIC_RELEASE);
    } else {
        *highest_of(specimens) = specimen;
    }
    if (specimens->count == SITE_SPECIMENS)
        site->highest_lot = specimen_lot(highest_of(specimens)->name);
}
