#include "report/compare/table.h"

#include "base/escape.h"
#include "base/table.h"
#include "report/compare/gate.h"

static void add_percent(struct table *table, double percent, bool with_sign)
{
    if (isnan(percent))
        table_number(table, NAN);
    else if (with_sign && fabs(percent) > 1e-9 && fabs(percent) < 0.005)
        table_figure(table, "%+.1g", percent);
    else if (with_sign)
        table_figure(table, "%+.2f", percent);
    else
        table_figure(table, "%.2f", percent);
}

static void add_change(struct table *table, const struct change *change)
{
    table_row(table);
    if (change->region->kind == REGION_SAMPLE && change->region->line)
        table_label(table, "%s (line %d)", change->region->name, change->region->line);
    else
        table_label(table, "%s", change->region->name);
    table_label(table, "%s", change->group);
    table_label(table, "%s", change->quantity);
    table_number(table, change->sides[OLD].mean);
    table_number(table, change->sides[NEW].mean);
    add_percent(table, change_percent(change), true);
    add_percent(table, change_noise_percent(change), false);
    table_label(table, "%s", change_verdict(change));
    if (change->size)
        table_label(table, "%s", change->size);
}

static const struct change *next_shown(struct comparison_walk *walk, const char *metric)
{
    const struct change *change;
    while ((change = comparison_next(walk)) && metric && !gate_selects(metric, change))
        continue;
    return change;
}

enum { MOST_COLUMNS = 9, ROWS_IN_A_PART = 1000 };
enum pass { MEASURE_TEXT, WRITE_TEXT, WRITE_CSV };

static int go_through(const struct comparison *comparison, const char *metric, enum pass pass,
                      size_t widths[static MOST_COLUMNS], FILE *out, struct error *err)
{
    SCOPED(comparison_walk_clear) struct comparison_walk walk = {comparison};
    const struct change *next = next_shown(&walk, metric);
    size_t columns = MOST_COLUMNS - !comparison->sizes.count;
    for (bool is_first = true; is_first || next; is_first = false) {
        SCOPED(table_clear) struct table part = {0};
        if (is_first)
            table_heading(&part, "Region", "Group", "Metric", "OLD", "NEW", "Change [%]",
                          "Noise [%]", "Verdict");
        if (is_first && comparison->sizes.count)
            table_text(&part, "Size");
        for (; next && part.rows < ROWS_IN_A_PART; next = next_shown(&walk, metric))
            add_change(&part, next);
        if (walk.failed || part.failed ||
            (pass == WRITE_CSV && table_write_csv(&part, 0, out, err) < 0))
            return error_no_memory(err);
        if (pass == MEASURE_TEXT)
            table_measure(&part, widths);
        else if (pass == WRITE_TEXT)
            table_write_part(&part, widths, columns, is_first, !next, out);
    }
    return 0;
}

int comparison_write_table(const struct comparison *comparison, const char *metric, bool csv,
                           FILE *out, struct error *err)
{
    size_t widths[MOST_COLUMNS] = {0};
    if (csv)
        return go_through(comparison, metric, WRITE_CSV, widths, out, err);
    for (int side = OLD; side < SIDE_COUNT; side++)
        escape_line(out, side == OLD ? "OLD: " : "NEW: ", comparison->names[side]);
    if (go_through(comparison, metric, MEASURE_TEXT, widths, out, err) < 0)
        return -1;
    return go_through(comparison, metric, WRITE_TEXT, widths, out, err);
}
