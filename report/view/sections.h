/*
 * A result regrouped for the tables: one section for each region and group, across all places. It
 * takes the ranks one at a time, in any order, or else their summary.
 */
#ifndef REPORT_VIEW_SECTIONS_H
#define REPORT_VIEW_SECTIONS_H

#include "report/view/cells.h"
#include "report/view/order.h"

/* What the tables need of a rank: see struct result_rank. */
struct column_rank {
    int rank, repeat;
    int32_t host, machine;
    int occurrence; /* in a folder of profiles, a rank's child can be a rank of the same number */
};

/* A CPU with the threads that are pinned to it, an unpinned thread, or a process. */
struct column {
    struct column_rank rank;
    enum place_kind kind;
    int cpu, thread;
};

/* Starts zeroed but for its first two fields. Read it after sections_finish(). */
struct sections {
    const struct result *result;
    bool tree; /* a section is a path, and not a region over all its paths */

    struct section *items; /* in the order of first use; in a tree, each before its children */
    size_t count;
    struct column *columns; /* by rank */
    size_t column_count;
    int repeats;

    /* Private. */
    struct cell_store store;
    size_t *column_positions; /* by the number that a column has in the store */
    int *occurrences;         /* by `rank_keys` */
    size_t occurrence_count, rank_count;
    int64_t uses;
    struct keyset keys, column_keys, rank_keys, repeat_keys;
};

/* The rank may be dropped afterwards. */
int sections_add_rank(struct sections *sections, const struct result_rank *rank, struct error *err);

/* In place of any rank. It borrows the summary, which is of the same result and the same `tree`. */
int sections_add_summary(struct sections *sections, const struct summary *summary,
                         struct error *err);

int sections_finish(struct sections *sections, struct error *err);

/* All three steps, for a result that holds its ranks. Clear the sections even after a failure. */
int sections_build(struct sections *sections, const struct result *result, bool tree,
                   struct error *err);

/* By column, then by repeat. Clear the cells even after a failure. */
int sections_load_cells(const struct sections *sections, const struct section *section,
                        struct section_cells *cells, struct error *err);

void sections_clear(struct sections *sections);

/* The column's heading: "HWThread 3", "Thread 1", or "host:rank:cpu" for an MPI job. */
enum { COLUMN_LABEL_SIZE = 300 };
void column_label(char label[static COLUMN_LABEL_SIZE], const struct sections *sections,
                  const struct column *column);

/* Whether the columns are of an MPI job's ranks. */
bool sections_are_ranked(const struct sections *sections);

#endif
