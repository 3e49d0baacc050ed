/* A section of the tables, and the order and names of many. */
#ifndef REPORT_VIEW_ORDER_H
#define REPORT_VIEW_ORDER_H

#include "result/summary.h"

/* Beside those of enum row_flag: threads shared a CPU, whose runtime is unknown. */
enum { SECTION_CROWDED = 1 << 16 };

struct section {
    char *name; /* distinct among the sections of a group; a path is "outer => inner" */
    const struct result_region *region;
    int32_t group;
    int32_t path; /* RESULT_NONE unless the sections are those of the tree */
    size_t depth;
    uint32_t flags; /* of any cell */
    size_t cell_count;
    const struct summary_row *summary; /* if set, a cell is the total of a repeat's columns */

    /* Private. */
    int32_t region_number;
    size_t shelf;
    int64_t first_use[3]; /* a repeat, a rank, and a number that rises within those */
};

/* By first use; in a tree, each before its children. Returns -1 if memory is short. */
int order_and_name(struct section *items, size_t count, const struct result *result, bool tree);

#endif
