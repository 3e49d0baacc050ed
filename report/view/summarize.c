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

static int add_section(struct summary *summary, const struct sections *sections,
                       const struct section *section, struct error *err)
{
    SCOPED(section_cells_clear) struct section_cells cells = {0};
    SCOPED(sheet_clear) struct section_sheet sheet = {0};
    size_t count = result_value_count(summary->result, section->group);
    SCOPED_FREE struct value *values = array_new(2 * count, sizeof *values);
    if (!values)
        return error_no_memory(err);
    if (sections_load_cells(sections, section, &cells, err) < 0)
        return -1;
    const struct column_rank *first = &sections->columns[cells.items->column].rank;
    struct summary_row part = {.total = {(int32_t)(section->region - summary->result->regions),
                                         section->group, section->path, section->flags,
                                         .inclusive = values, .exclusive = values + count},
                               .machine = first->machine,
                               .first_rank = first->rank,
                               .position = section - sections->items,
                               .columns = cells.count};
    for (size_t i = 0; i < cells.count; i++)
        total_add_beside(&part.total, &cells.items[i].total, count);
    struct summary_row *row = summary_add(summary, &part, has_own_tables(section));
    if (!row)
        return error_no_memory(err);
    if (!row->spreads)
        return 0;
    if (sheet_build_from(&sheet, sections, section, &cells, SHEET_BY_COLUMN, false, err) < 0)
        return -1;
    return add_spreads(row->spreads, &sheet) < 0 ? error_no_memory(err) : 0;
}

int summarize_ranks(struct summary *summary, bool tree, struct error *err)
{
    SCOPED(sections_clear) struct sections sections = {0};
    if (sections_build(&sections, summary->result, tree, err) < 0)
        return -1;
    for (size_t i = 0; i < sections.count; i++)
        if (add_section(summary, &sections, &sections.items[i], err) < 0)
            return -1;
    return 0;
}
