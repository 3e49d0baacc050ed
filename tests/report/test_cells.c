#include "report/view/cells.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum { SHELVES = 3, CELLS = 40000 };

static void fill_and_check(struct cell_store *store)
{
    struct error err;
    int status = 0;
    for (size_t i = 0; i < (size_t)SHELVES * CELLS; i++) {
        struct value inclusive = value_measured(i + 0.5L),
                     exclusive = value_measured((i >> 1) + 0.5L);
        struct section_cell cell = {
            i, 7, {.calls = 2 * i, .inclusive = &inclusive, .exclusive = &exclusive}};
        status |= cell_store_add(store, i % SHELVES, &cell, 1);
    }
    ck_assert_int_eq(status, 0);
    for (size_t shelf = 0; shelf < SHELVES; shelf++) {
        struct section_cells cells;
        ck_assert_int_eq(cell_store_load(store, shelf, 1, &cells, &err), 0);
        ck_assert_uint_eq(cells.count, CELLS);
        size_t wrong = 0;
        for (size_t n = 0, i = shelf; n < CELLS; n++, i += SHELVES) {
            const struct section_cell *cell = &cells.items[n];
            size_t half = i / 2;
            wrong += !(cell->column == i && cell->repeat == 7 && cell->total.calls == 2 * i &&
                       cell->total.inclusive->number == i + 0.5L &&
                       cell->total.exclusive->number == half + 0.5L);
        }
        ck_assert_uint_eq(wrong, 0);
        section_cells_clear(&cells);
    }
}

START_TEST(cells_beyond_the_limit_come_back_from_a_file)
{
    struct cell_store store = {.limit = 1000};
    fill_and_check(&store);
    ck_assert(store.spool.filed > 0 && !store.spool.cannot_spill);
    cell_store_clear(&store);
}
END_TEST

START_TEST(without_a_temporary_folder_they_stay_in_memory)
{
    struct cell_store store = {.limit = 1000};
    setenv("TMPDIR", unit_path("missing"), true);
    fill_and_check(&store);
    unsetenv("TMPDIR");
    ck_assert(store.spool.cannot_spill);
    cell_store_clear(&store);
}
END_TEST

UNIT_SUITE("cells", cells_beyond_the_limit_come_back_from_a_file,
           without_a_temporary_folder_they_stay_in_memory)
