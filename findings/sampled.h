/* What follows from the entries of result/sampled.h. */
#ifndef FINDINGS_SAMPLED_H
#define FINDINGS_SAMPLED_H

#include "findings/estimates.h"
#include "findings/placement.h"

/* Starts zeroed. */
struct sampled_findings {
    struct group_estimates estimates;
    struct page_placement placement;
};

/* Of repeated runs, only the first counts. The rank may be dropped afterwards. */
int sampled_findings_add_rank(struct sampled_findings *findings, const struct result_rank *rank,
                              struct error *err);

void sampled_findings_clear(struct sampled_findings *findings);

#endif
