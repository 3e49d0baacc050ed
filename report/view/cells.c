#include "report/view/cells.h"

#include "base/array.h"

enum { USUAL_LIMIT = 24 << 20 };

struct cell_shelf {
    size_t cell_count;
    struct spool_block *chunks;
    size_t chunk_count;
    struct packed latest;
};

/* Returns -1 if memory is short. */
static int spill(struct cell_store *store)
{
    for (size_t i = 0; i < store->shelf_count && !store->spool.cannot_spill; i++) {
        struct cell_shelf *shelf = &store->shelves[i];
        struct spool_block chunk;
        if (!shelf->latest.size)
            continue;
        if (spool_add(&store->spool, shelf->latest.bytes, shelf->latest.size, &chunk,
                      &(struct error){0}) < 0 ||
            ARRAY_PUSH(shelf->chunks, shelf->chunk_count, chunk) < 0)
            return -1;
        packed_clear(&shelf->latest);
    }
    store->held = 0;
    return 0;
}

int cell_store_add(struct cell_store *store, size_t shelf, const struct section_cell *cell,
                   size_t value_count)
{
    while (shelf >= store->shelf_count)
        if (!ARRAY_APPEND(store->shelves, store->shelf_count))
            return -1;
    struct packed *packed = &store->shelves[shelf].latest;
    size_t former_size = packed->size;
    pack_count(packed, cell->column);
    pack_count(packed, (uint64_t)cell->repeat);
    pack_total(packed, &cell->total, value_count);
    if (packed->failed)
        return -1;
    store->shelves[shelf].cell_count++;
    store->held += packed->size - former_size;
    return store->held > (store->limit ? store->limit : USUAL_LIMIT) ? spill(store) : 0;
}

/* The chunks in the spool, then what is still in memory. Returns as cell_reader_next() does. */
static int next_piece(struct cell_reader *reader, struct error *err)
{
    const struct cell_shelf *shelf = &reader->store->shelves[reader->shelf];
    if (reader->piece >= shelf->chunk_count) {
        if (reader->piece++ > shelf->chunk_count || !shelf->latest.size)
            return 0;
        reader->from =
            (struct unpacker){shelf->latest.bytes, shelf->latest.bytes + shelf->latest.size};
        return 1;
    }
    struct spool_block chunk = shelf->chunks[reader->piece++];
    free(reader->bytes);
    if (!(reader->bytes = spool_load(&reader->store->spool, chunk, err)))
        return -1;
    reader->from = (struct unpacker){reader->bytes, reader->bytes + chunk.size};
    return 1;
}

int cell_reader_next(struct cell_reader *reader, struct section_cell *cell, struct value *values,
                     struct error *err)
{
    int status = reader->from.at == reader->from.end ? next_piece(reader, err) : 1;
    if (status <= 0)
        return status;
    *cell = (struct section_cell){unpack_count(&reader->from)};
    cell->repeat = (int)unpack_count(&reader->from);
    unpack_total(&reader->from, &cell->total, values, reader->value_count);
    return 1;
}

void cell_reader_clear(struct cell_reader *reader)
{
    free(reader->bytes);
    *reader = (struct cell_reader){0};
}

int cell_store_load(const struct cell_store *store, size_t shelf, size_t value_count,
                    struct section_cells *cells, struct error *err)
{
    const struct cell_shelf *from = &store->shelves[shelf];
    *cells =
        (struct section_cells){.items = array_new(from->cell_count, sizeof *cells->items),
                               .storage = reallocarray(NULL, 2 * value_count * from->cell_count + 1,
                                                       sizeof(struct value))};
    if (!cells->items || !cells->storage)
        return error_no_memory(err);
    SCOPED(cell_reader_clear) struct cell_reader reader = {store, shelf, value_count};
    for (; cells->count < from->cell_count; cells->count++)
        if (cell_reader_next(&reader, &cells->items[cells->count],
                             &cells->storage[2 * value_count * cells->count], err) < 0)
            return -1;
    return 0;
}

void cell_store_clear(struct cell_store *store)
{
    for (size_t i = 0; i < store->shelf_count; i++) {
        free(store->shelves[i].chunks);
        packed_clear(&store->shelves[i].latest);
    }
    free(store->shelves);
    spool_clear(&store->spool);
    *store = (struct cell_store){0};
}

void section_cells_clear(struct section_cells *cells)
{
    free(cells->items);
    free(cells->storage);
    *cells = (struct section_cells){0};
}
