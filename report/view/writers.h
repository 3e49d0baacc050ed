/* The writers of the formats that view_write() offers. */
#ifndef REPORT_VIEW_WRITERS_H
#define REPORT_VIEW_WRITERS_H

#include "findings/estimates.h"
#include "report/view/options.h"
#include "report/view/sheet.h"

#include <stdio.h>

struct writer {
    const struct sections *sections;
    const struct view_options *options;
    FILE *out;
    struct error *err;
    const struct group_estimates *estimates; /* from samples */
};

/* Functions, and all regions of a tree, are shown inclusive and exclusive. */
static inline bool has_exclusive_form(const struct section *section)
{
    return section->region->kind != REGION_PROGRAM &&
           (section->path != RESULT_NONE || section->region->kind != REGION_MARKER);
}

/* A parallel region is both: a function in the summary, and a region with a column per thread. */
static inline bool has_own_tables(const struct section *section)
{
    return !has_exclusive_form(section) ||
           (section->region->role == REGION_OPENMP_SHARE && section->path == RESULT_NONE);
}

static inline bool shows_statistics(const struct writer *writer, const struct section_sheet *sheet)
{
    return writer->options->summary || sheet->column_count > 1 || writer->options->statistics;
}

static inline bool shows_totals(const struct writer *writer, const struct section_sheet *sheet)
{
    return sheet_metric_count(sheet) &&
           (writer->options->statistics ||
            (sections_are_ranked(sheet->sections) && sheet_width(sheet) > 1));
}

static inline bool hides_columns(const struct view_options *options, size_t column_count)
{
    return options->summary ||
           (options->format == VIEW_TEXT && options->widest && column_count > options->widest);
}

/* LIKWID's tables for one section, as text or CSV. */
int write_section_tables(const struct writer *writer, const struct section *section);

/* One row for each section of the group that has an exclusive form, as text or CSV. */
int write_profile_tables(const struct writer *writer, int32_t group);

int write_json(const struct writer *writer);
int write_xml(const struct writer *writer);

#endif
