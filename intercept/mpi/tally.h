/* Keeps a rank's waits in its live record (result/waits/format.h), in bounded room. */
#ifndef INTERCEPT_MPI_TALLY_H
#define INTERCEPT_MPI_TALLY_H

#include "intercept/mpi/sites.h"

bool tally_add_site(struct site *site);

/* Whether the site has its `totals` and `number`, which this gives it if it can. */
static inline bool tally_has_site(struct site *site)
{
    return site && (__atomic_load_n(&site->totals, __ATOMIC_ACQUIRE) || tally_add_site(site));
}

static inline int32_t tally_site(struct site *site)
{
    return tally_has_site(site) ? site->number : LIVE_NONE;
}

/* The activity's number; LIVE_NONE if there are too many. `timer` and `site` may be NULL. */
int32_t tally_activity(struct region *timer, struct site *site, bool is_in_call);

/* Adds the calls and ticks of `wait` to those of its cause. The site must have its totals. */
void tally_wait(struct site *site, struct live_wait wait);

static inline bool tally_wants_specimen(const struct site *site, uint64_t name)
{
    return !site->highest_lot || specimen_lot(name) < site->highest_lot;
}

/* Call it if the site has its totals, and wants the specimen. */
void tally_specimen(struct site *site, struct specimen specimen);

#endif
