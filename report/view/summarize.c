#include "report/view/summarize.h"

#include "base/array.h"
#include "report/view/writers.h"

static int add_histogram(struct spread *spread, const struct section_sheet *sheet,
                         const struct series *series)
{
    SCOPED_FREE double *numbers = array_new(sheet->column_count, sizeof *numbers);
    size_t count = 0;
    for (size_t i = 0; numbers && i < sheet->column_count; i++)
        if (series_at(series, i).state == VALUE_MEASURED)
            numbers[count++] = (double)series_at(series, i).number;
    return numbers ? histogram_add(&spread->histogram, numbers, count) : -1;
}

static int add_spreads(struct spread *spreads, const struct section_sheet *sheet)
{
    sheet_add_calls(sheet, &spreads[SUMMARY_CALLS]);
    sheet_add_rank_times(sheet, &spreads[SUMMARY_RANK_TIME]);
    const struct series_kind *const kinds[] = {&RAW_SERIES, &METRIC_SERIES};
    for (size_t kind = 0; kind < ARRAY_LENGTH(kinds); kind++)
        for (size_t row = 0; row < kinds[kind]->count(sheet); row++) {
            struct series series = kinds[kind]->at(sheet, row);
            series_add_to(sheet, &series, &spreads[series.spread]);
            if (kinds[kind] == sheet_judged_kind(sheet) &&
                add_histogram(&spreads[series.spread], sheet, &series) < 0)
                return -1;
        }
    return 0;
}

/* Adds the total of the cells of one repeat. NULL if memory is short. */
static struct summary_row *add_repeat(struct summary *summary, const struct sections *sections,
                                      const struct section *section,
                                      const struct section_cells *cells, int repeat)
{
    size_t count = result_value_count(summary->result, section->group);
    SCOPED_FREE struct value *values = array_new(2 * count, sizeof *values);
    const struct column_rank *first = NULL;
    if (!values)
        return NULL;
    struct total sum = {(int32_t)(section->region - summary->result->regions),
                        section->group,
                        section->path,
                        section->flags,
                        .inclusive = values,
                        .exclusive = values + count};
    for (const struct section_cell *cell = cells->items; cell < cells->items + cells->count; cell++)
        if (cell->repeat == repeat) {
            first = first ? first : &sections->columns[cell->column].rank;
            total_add_beside(&sum, &cell->total, count);
        }
    return first ? summary_add(summary, &sum,
                               (struct summary_origin){repeat, first->rank, first->machine,
                                                       section - sections->items})
                 : NULL;
}

static int add_section(struct summary *summary, const struct sections *sections,
                       const struct section *section, struct error *err)
{
    SCOPED(section_cells_clear) struct section_cells cells = {0};
    SCOPED(sheet_clear) struct section_sheet sheet = {0};
    SCOPED(keyset_clear) struct keyset repeats = {0};
    struct summary_row *row = NULL;
    if (sections_load_cells(sections, section, &cells, err) < 0)
        return -1;
    for (size_t i = 0; i < cells.count; i++) {
        int repeat = cells.items[i].repeat;
        if (keyset_add(&repeats, &repeat, sizeof repeat) < 0 ||
            (repeats.added && !(row = add_repeat(summary, sections, section, &cells, repeat))) ||
            !row)
            return error_no_memory(err);
        row->columns += !i || cells.items[i].column != cells.items[i - 1].column;
    }
    if (!row || !has_own_tables(section))
        return 0;
    if (sheet_build_from(&sheet, sections, section, &cells, SHEET_BY_COLUMN, false, err) < 0)
        return -1;
    return !summary_spreads(summary, row) || add_spreads(row->spreads, &sheet) < 0
               ? error_no_memory(err)
               : 0;
}

int summarize_sections(struct summary *summary, struct sections *sections, struct error *err)
{
    bool tree = sections->tree;
    int status = sections_finish(sections, err);
    for (size_t i = 0; status == 0 && i < sections->count; i++)
        status = add_section(summary, sections, &sections->items[i], err);
    sections_clear(sections);
    *sections = (struct sections){summary->result, tree};
    return status;
}
