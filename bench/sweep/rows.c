#include "bench/sweep/rows.h"

#include "base/table.h"

enum { MOST_COLUMNS = 6 };

static bool shows_latency(const struct sweep *sweep)
{
    return sweep->order.kernel->content == KERNEL_CHAIN;
}

static void add_heading(struct table *table, const struct sweep *sweep)
{
    table_heading(table, "Threads", "Size (Byte)", "Time (s)", "MByte/s",
                  shows_latency(sweep) ? "Latency (ns)" : "MFlops/s", "Shared CPU");
}

static void add_row(struct table *table, const struct sweep *sweep, const struct sweep_point *point)
{
    table_row(table);
    table_number(table, point->threads);
    table_number(table, point->bytes);
    table_figure(table, "%.4e", point->seconds);
    table_figure(table, "%.2f", point->byte_rate / 1e6);
    table_figure(table, "%.2f",
                 shows_latency(sweep) ? point->latency * 1e9 : point->flop_rate / 1e6);
    table_label(table, point->shared ? "yes" : "no");
}

/* The rates are not known yet, so their columns get room for those of the largest nodes. */
static void measure_columns(const struct sweep *sweep, size_t widths[static MOST_COLUMNS])
{
    struct sweep_point widest = sweep->points[sweep->point_count - 1];
    widest.byte_rate = widest.flop_rate = 1e14;
    widest.latency = 0;
    SCOPED(table_clear) struct table table = {0};
    add_heading(&table, sweep);
    add_row(&table, sweep, &widest);
    table_measure(&table, widths);
}

int rows_write(const struct sweep *sweep, size_t index, bool csv, FILE *out, struct error *err)
{
    SCOPED(table_clear) struct table table = {0};
    if (index == 0)
        add_heading(&table, sweep);
    add_row(&table, sweep, &sweep->points[index]);
    if (table.failed)
        return error_no_memory(err);
    if (csv && table_write_csv(&table, 0, out, err) < 0)
        return -1;
    if (!csv) {
        size_t widths[MOST_COLUMNS] = {0};
        measure_columns(sweep, widths);
        table_measure(&table, widths);
        table_write_part(&table, widths, MOST_COLUMNS, index == 0, index + 1 == sweep->point_count,
                         out);
    }
    fflush(out);
    return 0;
}
