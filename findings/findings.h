/* All that follows from a result beyond its tables. It takes the ranks one at a time. */
#ifndef FINDINGS_FINDINGS_H
#define FINDINGS_FINDINGS_H

#include "findings/cost.h"
#include "findings/counted.h"
#include "findings/efficiency.h"
#include "findings/loops.h"
#include "findings/sampled.h"
#include "findings/survey.h"
#include "findings/usage.h"

/* Starts zeroed. */
struct findings {
    struct efficiency_sums efficiency;
    struct sampled_findings sampled;
    struct cost cost;
    struct hot_loops loops;
    struct survey survey;
    struct usage usage;
    struct counted counted;
    int unfinished_ranks;
};

/* The rank may be dropped afterwards. */
int findings_add_rank(struct findings *findings, const struct result *result,
                      const struct result_rank *rank, struct error *err);

void findings_clear(struct findings *findings);

#endif
