/* The numbers of one section, whatever the format that they are written in. */
#ifndef REPORT_VIEW_SHEET_H
#define REPORT_VIEW_SHEET_H

#include "report/view/sections.h"
#include "result/statistics.h"

enum sheet_columns {
    SHEET_BY_COLUMN, /* the section's columns, each the mean over the repeats */
    SHEET_BY_REPEAT, /* one for each repeat: its columns' counts summed, and the longest time */
    SHEET_TOTAL,     /* one: the mean of those */
};

struct sheet_column {
    const struct column *column;
    long double calls, untimed_calls;
    uint32_t flags;
    bool has_values; /* a pass was finished */
};

struct section_sheet {
    const struct sections *sections;
    const struct section *section;
    const struct result_group *group;
    struct sheet_column *columns;
    size_t column_count;
    struct value *values;         /* a row's values, column after column */
    struct value *metrics;        /* likewise */
    const struct spread *spreads; /* if set, they stand for the columns: see result/summary.h */
    long double *room;            /* for sorting one series */
};

/* Clear the sheet even after a failure. */
int sheet_build(struct section_sheet *sheet, const struct sections *sections,
                const struct section *section, enum sheet_columns columns, bool exclusive,
                struct error *err);

/* The same from the section's cells. */
int sheet_build_from(struct section_sheet *sheet, const struct sections *sections,
                     const struct section *section, const struct section_cells *cells,
                     enum sheet_columns columns, bool exclusive, struct error *err);

void sheet_clear(struct section_sheet *sheet);

/* One event or metric across the columns of a sheet. */
struct series {
    const char *name;
    const char *counter; /* NULL for a metric */
    const struct value *values;
    size_t stride;
    bool is_time;
    size_t spread; /* its position among the spreads of a summary's row */
};

static inline struct value series_at(const struct series *series, size_t column)
{
    return series->values[column * series->stride];
}

/* The rows of the raw table: the events, after the runtime if the group has no metrics. */
size_t sheet_raw_count(const struct section_sheet *sheet);
struct series sheet_raw(const struct section_sheet *sheet, size_t row);

size_t sheet_metric_count(const struct section_sheet *sheet);
struct series sheet_metric(const struct section_sheet *sheet, size_t row);

struct series sheet_time(const struct section_sheet *sheet);

/* The raw rows and the metrics, for writers that treat both alike. */
struct series_kind {
    const char *title; /* "Raw" or "Metric" */
    bool is_raw;
    size_t (*count)(const struct section_sheet *sheet);
    struct series (*at)(const struct section_sheet *sheet, size_t row);
};

extern const struct series_kind RAW_SERIES, METRIC_SERIES;

/* The rows that tell how ranks differ: the metrics, or without any the raw rows. */
static inline const struct series_kind *sheet_judged_kind(const struct section_sheet *sheet)
{
    return sheet_metric_count(sheet) ? &METRIC_SERIES : &RAW_SERIES;
}

/* How many columns the sheet has, or stands for. */
static inline size_t sheet_width(const struct section_sheet *sheet)
{
    return sheet->spreads ? sheet->section->summary->columns : sheet->column_count;
}

/* These add the sheet's own columns to a spread. A rank's time is the longest of its columns'. */
void series_add_to(const struct section_sheet *sheet, const struct series *series,
                   struct spread *spread);
void sheet_add_calls(const struct section_sheet *sheet, struct spread *spread);
void sheet_add_rank_times(const struct section_sheet *sheet, struct spread *spread);

/* These are of all the columns that it stands for. A spread's histogram is borrowed, or empty. */
struct statistics series_statistics(const struct section_sheet *sheet, const struct series *series);
struct spread series_spread(const struct section_sheet *sheet, const struct series *series);
struct spread sheet_calls(const struct section_sheet *sheet);

/* Whether any count was multiplexed. */
bool sheet_is_multiplexed(const struct section_sheet *sheet);

/* The seconds that the column's shared counts cover, or NaN if it holds none. */
long double sheet_span(const struct section_sheet *sheet, size_t column);

/* Whether that differs from the runtime in any column. */
bool sheet_has_other_span(const struct section_sheet *sheet);

/* Whether the metric's sum over the columns means nothing, so that its total is to be shown too. */
bool sheet_is_ratio(const struct section_sheet *sheet, size_t metric);

struct balance {
    long double imbalance; /* the longest of the ranks' times over their mean */
    struct spread_point slowest;
};

/* False if fewer than two ranks have a time. */
bool sheet_balance(const struct section_sheet *sheet, struct balance *balance);

#endif
