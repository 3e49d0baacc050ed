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
};

struct section_sheet {
    const struct sections *sections;
    const struct section *section;
    const struct result_group *group;
    struct sheet_column *columns;
    size_t column_count;
    struct value *values;  /* a row's values, column after column */
    struct value *metrics; /* likewise */
    long double *room;     /* for sorting one series */
};

/* Clear the sheet even after a failure. */
int sheet_build(struct section_sheet *sheet, const struct sections *sections,
                const struct section *section, enum sheet_columns columns, bool exclusive,
                struct error *err);

void sheet_clear(struct section_sheet *sheet);

/* One event or metric across the columns of a sheet. */
struct series {
    const char *name;
    const char *counter; /* NULL for a metric */
    const struct value *values;
    size_t stride;
    bool is_time;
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

static inline struct statistics series_statistics(const struct section_sheet *sheet,
                                                  const struct series *series)
{
    return statistics_of(series->values, sheet->column_count, series->stride, sheet->room);
}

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
    const struct result_rank *slowest;
};

/* False if fewer than two ranks have a time. A rank's time is the longest of its columns'. */
bool sheet_balance(const struct section_sheet *sheet, struct balance *balance);

#endif
