/* An estimate of what measuring has cost a profile: its calls, times what one cost in its process.
 */
#ifndef FINDINGS_COST_H
#define FINDINGS_COST_H

#include "result/result.h"

/* Seconds, summed over the threads of the ranks that tell what a call cost. Starts zeroed. */
struct cost {
    double seconds;
    double measured_seconds; /* the time of those threads */
    double *regions;         /* by number, as far as any has a cost */
    size_t region_count;
    bool has_gaps; /* some rank does not tell */
};

/* The rank may be dropped afterwards. */
int cost_add_rank(struct cost *cost, const struct result *result, const struct result_rank *rank,
                  struct error *err);

/* From 0 to 1; NaN if it is not known. */
double cost_share(const struct cost *cost);

/* Fills in the regions that cost the most, in order, and returns how many. */
size_t cost_list_highest(const struct cost *cost, int32_t *regions, size_t capacity);

void cost_clear(struct cost *cost);

#endif
