/* Folds the ranks of a job's run file into a summary for the tables, a host at a time. */
#ifndef REPORT_COMMAND_FOLDING_H
#define REPORT_COMMAND_FOLDING_H

#include "report/view/sections.h"
#include "result/rank_set.h"

struct folding {
    struct summary summary;
    struct sections host; /* the one at hand */
    int32_t host_name;
    struct rank_set of_host, of_others;
    bool is_refused; /* a rank came again after another host, so its mean cannot be had */
};

static inline struct folding folding_new(struct result *result, bool tree)
{
    return (struct folding){{result}, {result, tree}};
}

/* The rank may be dropped afterwards. */
int folding_add_rank(struct folding *folding, const struct result_rank *rank, struct error *err);

/* After the last rank. */
int folding_finish(struct folding *folding, struct error *err);

void folding_clear(struct folding *folding);

#endif
