/* A result regrouped for the tables: one section for each region and group, across all places. */
#ifndef REPORT_VIEW_SECTIONS_H
#define REPORT_VIEW_SECTIONS_H

#include "result/flat.h"

/* A CPU with the threads that are pinned to it, an unpinned thread, or a process. */
struct column {
    const struct result_rank *rank;
    const struct result_place *place;
};

/* A section's totals in one column and one repeat. */
struct section_cell {
    size_t column;
    int repeat;
    struct total total;
};

/* Beside those of enum row_flag: threads shared a CPU, whose runtime is unknown. */
enum { SECTION_CROWDED = 1 << 16 };

struct section {
    char *name; /* distinct among the sections of a group; a path is "outer => inner" */
    const struct result_region *region;
    int32_t group;
    int32_t path; /* RESULT_NONE unless the sections are those of the tree */
    size_t depth;
    uint32_t flags;             /* of any cell */
    struct section_cell *cells; /* by column, then by repeat */
    size_t cell_count;
};

struct sections {
    const struct result *result;
    struct section *items; /* in the order of first use; in a tree, each before its children */
    size_t count;
    struct column *columns;
    size_t column_count;
    int repeats;
    struct value **storage;
    size_t storage_count;
};

/* With `tree`, a section is a path; otherwise a region over all its paths. */
int sections_build(struct sections *sections, const struct result *result, bool tree,
                   struct error *err);

void sections_clear(struct sections *sections);

/* The column's heading: "HWThread 3", "Thread 1", or "host:rank:cpu" for an MPI job. */
enum { COLUMN_LABEL_SIZE = 300 };
void column_label(char label[static COLUMN_LABEL_SIZE], const struct sections *sections,
                  const struct column *column);

/* Whether the columns are of an MPI job's ranks. */
bool sections_are_ranked(const struct sections *sections);

#endif
