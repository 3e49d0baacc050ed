/*
 * The summary of the runs in a report, with what else a page or an export needs. It takes the ranks
 * one at a time. The values of single places, if they are wanted, wait in a cell store.
 */
#ifndef REPORT_DIGEST_DIGEST_H
#define REPORT_DIGEST_DIGEST_H

#include "findings/findings.h"
#include "report/digest/calltree.h"
#include "report/digest/curves.h"
#include "report/digest/lineup.h"
#include "report/digest/traffic.h"
#include "report/view/cells.h"
#include "result/summary.h"
#include "result/waits.h"

/* What a digest holds beyond the summary and the lineup, which are all that a comparison needs. */
enum digest_part {
    DIGEST_PLACES = 1,   /* the lineup's lists, and the cells */
    DIGEST_STACKS = 2,   /* the call tree */
    DIGEST_FINDINGS = 4, /* and the waits */
    DIGEST_PLOTS = 8,    /* curves, traffic and user events */
    DIGEST_ALL = 15,
};

/* Beside each row of the summary, whose columns are places. */
struct entry {
    double time;     /* inclusive, over all places: for putting the weighty rows first */
    size_t repeated; /* the places whose time and calls another group has too */
};

struct digest_event {
    struct result_user_event sum; /* over all places */
    size_t runs;                  /* that have it */
};

struct digest {
    struct result *result; /* the definitions; borrowed */
    unsigned parts;
    struct summary summary; /* by region, in the order of first use */
    struct entry *entries;
    size_t entry_count;
    struct lineup lineup;
    struct strlist metadata; /* of the first rank */
    struct cell_store cells; /* a cell's column is its place */
    struct digest_event *user_events;
    size_t user_event_count;
    struct calltree calltree;
    struct curves curves;
    struct traffic traffic;
    struct findings findings;
    struct waits waits; /* call waits_finish() after the last rank */
    struct keyset user_event_keys, user_event_runs;
};

static inline struct digest digest_new(struct result *result, unsigned parts)
{
    return (struct digest){result, parts, {result}};
}

/* The rank is the result's, and may be dropped afterwards. The result may gain paths. */
int digest_add_rank(struct digest *digest, const struct result_rank *rank, struct error *err);

/* What to multiply a row's times and calls by, when those of a region's groups are added up. */
static inline double digest_weight(const struct digest *digest, size_t row)
{
    return 1 - (double)digest->entries[row].repeated / (double)digest->summary.rows[row].columns;
}

/* The cells of a row, and those of a stack of the call tree, which have only its time. */
struct cell_reader digest_row_cells(const struct digest *digest, size_t row);
struct cell_reader digest_stack_cells(const struct digest *digest, size_t stack);

void digest_clear(struct digest *digest);

#endif
