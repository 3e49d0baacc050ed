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

int comparison_write_table(const struct comparison *comparison, const char *metric, bool csv,
                           FILE *out, struct error *err)
{
    SCOPED(table_clear) struct table table = {0};
    table_heading(&table, "Region", "Group", "Metric", "OLD", "NEW", "Change [%]", "Noise [%]",
                  "Verdict");
    if (comparison->sizes.count)
        table_text(&table, "Size");
    for (size_t i = 0; i < comparison->count; i++)
        if (!metric || gate_selects(metric, &comparison->changes[i]))
            add_change(&table, &comparison->changes[i]);

    for (int side = OLD; !csv && side < SIDE_COUNT; side++)
        escape_line(out, side == OLD ? "OLD: " : "NEW: ", comparison->names[side]);
    return csv ? table_write_csv(&table, 0, out, err) : table_write_text(&table, out, err);
}
