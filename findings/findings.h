/* All that follows from a result beyond its tables. It takes the ranks one at a time. */
#ifndef FINDINGS_FINDINGS_H
#define FINDINGS_FINDINGS_H

#include "findings/cost.h"
#include "findings/efficiency.h"
#include "findings/loops.h"
#include "findings/sampled.h"

/* Starts zeroed. */
struct findings {
    struct efficiency_sums efficiency;
    struct sampled_findings sampled;
    struct cost cost;
    struct hot_loops loops;
};

static inline int findings_add_rank(struct findings *findings, const struct result *result,
                                    const struct result_rank *rank, struct error *err)
{
    if (sampled_findings_add_rank(&findings->sampled, rank, err) < 0)
        return -1;
    if (hot_loops_add_rank(&findings->loops, rank, err) < 0)
        return -1;
    return efficiency_add_rank(&findings->efficiency, result, rank, err) < 0
               ? -1
               : cost_add_rank(&findings->cost, result, rank, err);
}

static inline void findings_clear(struct findings *findings)
{
    sampled_findings_clear(&findings->sampled);
    efficiency_clear(&findings->efficiency);
    cost_clear(&findings->cost);
    hot_loops_clear(&findings->loops);
}

#endif
