#include "report/view/cells.h"

#include "base/array.h"
#include "base/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { USUAL_LIMIT = 24 << 20 };

struct cell_chunk {
    off_t offset;
    size_t size;
};

struct cell_shelf {
    size_t cell_count;
    struct cell_chunk *chunks; /* in the file */
    size_t chunk_count;
    struct packed latest;
};

/* What the file does not take stays in memory. */
static void spill(struct cell_store *store)
{
    store->cannot_spill = !store->file && !(store->file = output_open_scratch());
    for (size_t i = 0; i < store->shelf_count && !store->cannot_spill; i++) {
        struct cell_shelf *shelf = &store->shelves[i];
        if (!shelf->latest.size)
            continue;
        int file = fileno(store->file);
        struct cell_chunk chunk = {lseek(file, 0, SEEK_CUR), shelf->latest.size};
        store->cannot_spill = write(file, shelf->latest.bytes, chunk.size) != (ssize_t)chunk.size ||
                              ARRAY_PUSH(shelf->chunks, shelf->chunk_count, chunk) < 0;
        if (!store->cannot_spill)
            packed_clear(&shelf->latest);
    }
    store->held = 0;
}

static bool are_equal(const struct value *a, const struct value *b, size_t count)
{
    for (; count; count--, a++, b++)
        if (a->number != b->number || a->state != b->state || a->coverage != b->coverage ||
            a->unit != b->unit || a->span != b->span || a->reason != b->reason)
            return false;
    return true;
}

int cell_store_add(struct cell_store *store, size_t shelf, const struct section_cell *cell,
                   size_t value_count)
{
    if (shelf == store->shelf_count && !ARRAY_APPEND(store->shelves, store->shelf_count))
        return -1;
    struct packed *packed = &store->shelves[shelf].latest;
    const struct total *total = &cell->total;
    size_t former_size = packed->size;
    bool has_exclusive = !are_equal(total->inclusive, total->exclusive, value_count);
    const uint64_t counts[] = {cell->column, (uint64_t)cell->repeat, total->flags,
                               total->calls, total->untimed_calls,   has_exclusive};
    for (size_t i = 0; i < ARRAY_LENGTH(counts); i++)
        pack_count(packed, counts[i]);
    pack_values(packed, total->inclusive, value_count);
    pack_values(packed, total->exclusive, has_exclusive ? value_count : 0);
    if (packed->failed)
        return -1;
    store->shelves[shelf].cell_count++;
    store->held += packed->size - former_size;
    if (store->held > (store->limit ? store->limit : USUAL_LIMIT) && !store->cannot_spill)
        spill(store);
    return 0;
}

static void unpack_cells(struct section_cells *cells, const unsigned char *bytes, size_t size,
                         size_t most, size_t value_count)
{
    for (struct unpacker from = {bytes, bytes + size}; from.at < from.end && cells->count < most;) {
        struct value *values = &cells->storage[2 * value_count * cells->count];
        struct section_cell *cell = &cells->items[cells->count++];
        cell->column = unpack_count(&from);
        cell->repeat = (int)unpack_count(&from);
        cell->total.flags = unpack_count(&from);
        cell->total.calls = unpack_count(&from);
        cell->total.untimed_calls = unpack_count(&from);
        bool has_exclusive = unpack_count(&from);
        cell->total.inclusive = values;
        cell->total.exclusive = has_exclusive ? values + value_count : values;
        unpack_values(&from, values, (1 + has_exclusive) * value_count);
    }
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
    for (size_t i = 0; i < from->chunk_count; i++) {
        struct cell_chunk chunk = from->chunks[i];
        SCOPED_FREE unsigned char *bytes = array_new(chunk.size, 1);
        if (!bytes)
            return error_no_memory(err);
        errno = EIO;
        if (pread(fileno(store->file), bytes, chunk.size, chunk.offset) != (ssize_t)chunk.size)
            return error_system(err, errno, "cannot read a temporary file");
        unpack_cells(cells, bytes, chunk.size, from->cell_count, value_count);
    }
    if (from->latest.size)
        unpack_cells(cells, from->latest.bytes, from->latest.size, from->cell_count, value_count);
    return 0;
}

void cell_store_clear(struct cell_store *store)
{
    for (size_t i = 0; i < store->shelf_count; i++) {
        free(store->shelves[i].chunks);
        packed_clear(&store->shelves[i].latest);
    }
    free(store->shelves);
    if (store->file)
        fclose(store->file);
    *store = (struct cell_store){0};
}

void section_cells_clear(struct section_cells *cells)
{
    free(cells->items);
    free(cells->storage);
    *cells = (struct section_cells){0};
}
