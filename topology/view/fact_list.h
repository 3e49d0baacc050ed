/* The labelled rows that the text, CSV and JSON formats share. */
#ifndef TOPOLOGY_VIEW_FACT_LIST_H
#define TOPOLOGY_VIEW_FACT_LIST_H

#include "base/strlist.h"
#include "topology/view/view.h"

/* The value of a figure that is not known. */
#define FACT_UNKNOWN "-"

enum row_kind {
    ROW_VALUE,   /* one */
    ROW_NUMBERS, /* 10 20 */
    ROW_CPUS,    /* ( 0 1 2 3 ) */
    ROW_GROUPS,  /* ( 0 1 ) ( 2 3 ): each value is a group */
};

struct fact_row {
    enum row_kind kind;
    char label[32];
    struct strlist values;
};

enum block_kind {
    BLOCK_STRUCT,
    BLOCK_LOOSE, /* rows that only announce the blocks after them */
    BLOCK_TABLE, /* rows without labels, the first of them the heading */
};

struct fact_block {
    enum block_kind kind;
    const char *title; /* of the section that it starts, or NULL */
    char name[48];
    size_t uncounted; /* rows that the CSV header leaves out of its count, as LIKWID's does */
    struct fact_row *rows;
    size_t row_count;
};

/* Starts zeroed. Filling reports no errors: a shortage of memory sets `failed`. */
struct fact_list {
    struct fact_block *blocks;
    size_t block_count;
    bool failed;
};

void facts_block(struct fact_list *facts, enum block_kind kind, const char *title, const char *name,
                 ...) PRINTF_LIKE(4);

/* Each adds to the last block, or to its last row. */
void facts_row(struct fact_list *facts, enum row_kind kind, const char *label, ...) PRINTF_LIKE(3);
void facts_value(struct fact_list *facts, const char *format, ...) PRINTF_LIKE(2);
void facts_cpus(struct fact_list *facts, const char *label, const struct cpulist *cpus);

/* A row with one value. */
#define facts_one(facts, label, ...)                                                               \
    (facts_row(facts, ROW_VALUE, label), facts_value(facts, __VA_ARGS__))

void facts_clear(struct fact_list *facts);

#endif
