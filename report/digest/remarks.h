/*
 * What the overview points out: how far the measurement can be trusted, and what stands out among
 * the regions of a result that has no verdict, such as a run with markers.
 */
#ifndef REPORT_DIGEST_REMARKS_H
#define REPORT_DIGEST_REMARKS_H

#include "report/digest/figures.h"

/* A verdict tells more than the remarks on faults and shares, and replaces them. */
enum remark_topic { REMARK_TRUST, REMARK_FAULT, REMARK_SHARE };
static const char *const REMARK_TOPIC_WORDS[] = {"trust", "fault", "share"};

struct remark {
    const char *title;
    enum remark_topic topic;
    char *text;       /* continues the name of the first region, if there is one */
    int32_t *regions; /* that it holds for */
    size_t region_count;
};

/* Starts zeroed. */
struct remarks {
    struct remark *items;
    size_t count;
    struct entry_figures *entries;
    size_t entry_count;
    bool failed;
};

/* The weightiest rows come first. */
int remarks_add_row(struct remarks *remarks, const struct digest *digest, size_t row,
                    const struct figures *figures, struct error *err);

/* Fills `items`, after the last row. */
int remarks_finish(struct remarks *remarks, const struct digest *digest,
                   const struct tenancy *tenancy, struct error *err);

void remarks_clear(struct remarks *remarks);

#endif
