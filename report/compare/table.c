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

/* Fills the next part, and leaves `*next` at a change that is to be shown, or at the end. */
static void fill_part(struct table *part, const struct comparison *comparison, const char *metric,
                      size_t *next)
{
    enum { ROWS_IN_A_PART = 1000 };
    if (*next == 0)
        table_heading(part, "Region", "Group", "Metric", "OLD", "NEW", "Change [%]", "Noise [%]",
                      "Verdict");
    if (*next == 0 && comparison->sizes.count)
        table_text(part, "Size");
    for (; *next < comparison->count; ++*next) {
        if (metric && !gate_selects(metric, &comparison->changes[*next]))
            continue;
        if (part->rows == ROWS_IN_A_PART)
            break;
        add_change(part, &comparison->changes[*next]);
    }
}

int comparison_write_table(const struct comparison *comparison, const char *metric, bool csv,
                           FILE *out, struct error *err)
{
    enum { MOST_COLUMNS = 9 };
    size_t widths[MOST_COLUMNS] = {0}, columns = 0;
    for (int side = OLD; !csv && side < SIDE_COUNT; side++)
        escape_line(out, side == OLD ? "OLD: " : "NEW: ", comparison->names[side]);
    for (int writes = csv; writes <= 1; writes++) {
        size_t next = 0;
        do {
            SCOPED(table_clear) struct table part = {0};
            bool is_first = next == 0;
            fill_part(&part, comparison, metric, &next);
            columns = is_first ? part.columns : columns;
            if (part.failed || (csv && table_write_csv(&part, 0, out, err) < 0))
                return error_no_memory(err);
            if (!writes)
                table_measure(&part, widths);
            else if (!csv)
                table_write_part(&part, widths, columns, is_first, next == comparison->count, out);
        } while (next < comparison->count);
    }
    return 0;
}
