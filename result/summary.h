/*
 * Ranks, folded into a row for each region and group. Its size does not depend on their number, and
 * summaries merge in any order, so the hosts of a job can merge theirs as a tree.
 */
#ifndef RESULT_SUMMARY_H
#define RESULT_SUMMARY_H

#include "result/flat.h"
#include "result/packed.h"
#include "result/summary/spread.h"

/* A row's spreads: these two, then one for each of a row's values, then one for each metric. */
enum { SUMMARY_CALLS, SUMMARY_RANK_TIME, SUMMARY_VALUES };

/* The first rank that has a row in one repeat. */
struct summary_origin {
    int32_t repeat, rank, machine;
    uint32_t position; /* of the row among those of that rank's host */
};

/* A row in one repeat. Its columns are taken as one: counts add up, and the longest time stands. */
struct summary_run {
    struct summary_origin origin;
    unsigned char *total; /* packed, as there may be 100,000 rows: see summary_total() */
    size_t size;
};

struct summary_row {
    int32_t region, group, path;
    uint32_t flags; /* of any column */
    uint64_t columns;
    struct summary_run *runs; /* in the order of first sight */
    size_t run_count;
    struct spread *spreads; /* NULL for a row that is shown only as a total */
};

/* Starts zeroed but for `result`, which holds the definitions and is borrowed. */
struct summary {
    struct result *result;
    struct summary_row *rows;
    size_t row_count;

    /* Private. */
    struct keyset keys;
    struct packed packing;
    struct value *values;
    size_t value_room;
};

size_t summary_spread_count(const struct result *result, int32_t group);

/*
 * Adds the total of some columns to the row of its region, path and group. The caller counts them
 * in the row's `columns`. Returns the row, or NULL if memory is short.
 */
struct summary_row *summary_add(struct summary *summary, const struct total *part,
                                struct summary_origin origin);

/* The row's spreads, which start empty; NULL if memory is short. */
struct spread *summary_spreads(const struct summary *summary, struct summary_row *row);

/* The position of a repeat among the row's runs, or their count. */
size_t summary_find_run(const struct summary_row *row, int32_t repeat);

/* Its values are in `values`, which has room for twice those of a row. */
struct total summary_total(const struct summary *summary, const struct summary_row *row, size_t run,
                           struct value *values);

/* With its definitions and notes. */
void summary_pack(const struct summary *summary, struct packed *packed);

/* Merges a packed summary into this one. After a failure, a part of it may have been added. */
int summary_merge_packed(struct summary *summary, struct unpacker *unpacker, struct error *err);

void summary_clear(struct summary *summary);

#endif
