/*
 * One run's ranks, folded into a row for each region and group. Its size does not depend on their
 * number, and summaries merge in any order, so the hosts of a job can merge theirs as a tree.
 */
#ifndef RESULT_SUMMARY_H
#define RESULT_SUMMARY_H

#include "result/flat.h"
#include "result/packed.h"
#include "result/summary/spread.h"

/* A row's spreads: these two, then one for each of a row's values, then one for each metric. */
enum { SUMMARY_CALLS, SUMMARY_RANK_TIME, SUMMARY_VALUES };

struct summary_row {
    struct total total; /* all columns as one: counts add up, and the longest time stands */
    int32_t machine;    /* of the first rank that has the row */
    int32_t first_rank; /* that rank */
    uint32_t position;  /* of the row among those of that rank's host */
    uint64_t columns;
    struct spread *spreads; /* NULL for a row that is shown only as a total */
};

/* Starts zeroed but for `result`, which holds the definitions and is borrowed. */
struct summary {
    struct result *result;
    struct summary_row *rows;
    size_t row_count;
    struct keyset keys;
};

size_t summary_spread_count(const struct result *result, int32_t group);

/*
 * Adds the total and the columns of `part` to the row of its region, path and group. A new row gets
 * empty spreads if it `has_spreads`. Returns the row, or NULL if memory is short.
 */
struct summary_row *summary_add(struct summary *summary, const struct summary_row *part,
                                bool has_spreads);

/* With its definitions and notes. */
void summary_pack(const struct summary *summary, struct packed *packed);

/* Merges a packed summary into this one. After a failure, a part of it may have been added. */
int summary_merge_packed(struct summary *summary, struct unpacker *unpacker, struct error *err);

void summary_clear(struct summary *summary);

#endif
