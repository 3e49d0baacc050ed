/*
 * The single values behind the rows of a table or a page. They come rank by rank and are read row
 * by row, so they wait here packed, and beyond a limit in a spool.
 */
#ifndef REPORT_VIEW_CELLS_H
#define REPORT_VIEW_CELLS_H

#include "result/flat.h"
#include "result/packed.h"
#include "result/tau/archive/spool.h"

/* A section's totals in one column and one repeat. */
struct section_cell {
    size_t column;
    int repeat;
    struct total total; /* its flags, calls and values */
};

/* One section's cells, unpacked. Starts zeroed. */
struct section_cells {
    struct section_cell *items;
    size_t count;
    struct value *storage;
};

/* Starts zeroed. A section's cells are on the shelf of its number. */
struct cell_store {
    struct cell_shelf *shelves;
    size_t shelf_count;
    size_t limit; /* in bytes; 0 for the usual one */
    size_t held;
    struct spool spool;
};

/* Returns -1 if memory is short. */
int cell_store_add(struct cell_store *store, size_t shelf, const struct section_cell *cell,
                   size_t value_count);

/* In the order of adding. Clear the cells even after a failure. */
int cell_store_load(const struct cell_store *store, size_t shelf, size_t value_count,
                    struct section_cells *cells, struct error *err);

/* Goes through a shelf in that order, and holds only a piece of it. Starts with three fields set.
 */
struct cell_reader {
    const struct cell_store *store;
    size_t shelf, value_count;
    size_t piece;
    unsigned char *bytes;
    struct unpacker from;
};

/* Returns 1, 0 after the last, or -1. The cell's values are in `values`: see unpack_total(). */
int cell_reader_next(struct cell_reader *reader, struct section_cell *cell, struct value *values,
                     struct error *err);

void cell_reader_clear(struct cell_reader *reader);
void cell_store_clear(struct cell_store *store);
void section_cells_clear(struct section_cells *cells);

#endif
