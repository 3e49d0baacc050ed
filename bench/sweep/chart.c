#include "bench/sweep/chart.h"

#include "base/output.h"
#include "perfctr/perfscope/gnuplot.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum quantity { BANDWIDTH, FLOP_RATE, LATENCY };

static bool is_text(const struct chart *chart)
{
    return strcmp(chart->path, "-") == 0;
}

int chart_prepare(struct chart *chart, struct error *err)
{
    SCOPED(strlist_clear) struct strlist drivers = {0};
    if (gnuplot_list_terminals(&drivers, err) < 0)
        return -1;
    chart->driver = is_text(chart) ? "dumb" : gnuplot_image_terminal(chart->path, &drivers, err);
    if (!chart->driver)
        return error_context(err, "--plot %s", chart->path);
    return is_text(chart) ? 0 : output_check(chart->path, err);
}

/* What the kernel is made to measure. */
static enum quantity quantity_of(const struct kernel *kernel)
{
    if (kernel->content == KERNEL_CHAIN)
        return LATENCY;
    return kernel->flops > kernel->bytes ? FLOP_RATE : BANDWIDTH;
}

static double height_of(const struct sweep *sweep, const struct sweep_point *point)
{
    const double heights[] = {point->byte_rate / 1e6, point->flop_rate / 1e6, point->latency * 1e9};
    return heights[quantity_of(sweep->order.kernel)];
}

static bool starts_curve(const struct sweep *sweep, size_t index)
{
    const struct sweep_point *point = &sweep->points[index];
    return index == 0 || (sweep->over_sizes && point->threads != point[-1].threads);
}

/* Two empty lines end a curve. */
static void write_data(const struct sweep *sweep, FILE *out)
{
    fputs("$sweep << EOD\n", out);
    for (size_t i = 0; i < sweep->point_count; i++) {
        const struct sweep_point *point = &sweep->points[i];
        fprintf(out, "%s%" PRIu64 " %.7g %d\n", i > 0 && starts_curve(sweep, i) ? "\n\n" : "",
                sweep->over_sizes ? point->bytes : point->threads, height_of(sweep, point),
                point->shared);
    }
    fputs("EOD\n", out);
}

static void write_axes(const struct sweep *sweep, bool as_text, FILE *out)
{
    static const char *const labels[] = {"MByte/s", "MFlops/s", "Latency (ns)"};
    const struct sweep_point *first = sweep->points, *last = first + sweep->point_count - 1;
    enum quantity quantity = quantity_of(sweep->order.kernel);
    double low = INFINITY, high = 0;
    for (const struct sweep_point *point = first; point <= last; point++) {
        low = fmin(low, height_of(sweep, point));
        high = fmax(high, height_of(sweep, point));
    }
    char title[200];
    snprintf(title, sizeof title, "%.100s: %s", sweep->order.kernel->name, labels[quantity]);
    gnuplot_write_setting(out, "title", title);
    if (!as_text)
        gnuplot_write_setting(out, "ylabel", labels[quantity]);
    if (quantity == LATENCY && sweep->over_sizes)
        fprintf(out, "set logscale y 2\nset yrange [%g:%g]\n", low / 2, 2 * high);
    else
        fprintf(out, "set yrange [0:%g]\n", high > 0 ? 1.1 * high : 1);
    if (sweep->over_sizes)
        fprintf(out,
                "set xlabel 'Size'\nset logscale x 2\nset xtics %d\nset format x '%%.0b %%BB'\n"
                "set xrange [%g:%g]\n",
                as_text ? 16 : 4, (double)first->bytes / 2, 2 * (double)last->bytes);
    else
        fprintf(out, "set xlabel 'Threads'\nset xtics %zu\nset xrange [0:%zu]\n",
                1 + last->threads / 16, last->threads + 1);
}

static void write_curves(const struct sweep *sweep, FILE *out)
{
    bool any_shared = false;
    fputs("set key below height 1\nplot ", out);
    for (size_t i = 0, curve = 0; i < sweep->point_count; i++) {
        const struct sweep_point *point = &sweep->points[i];
        any_shared |= point->shared;
        if (!starts_curve(sweep, i))
            continue;
        fprintf(out, "%s$sweep index %zu using 1:2 with linespoints linewidth 2 pointtype 7 ",
                i ? ", " : "", curve++);
        if (sweep->over_sizes)
            fprintf(out, "title '%zu thread%s'", point->threads, point->threads > 1 ? "s" : "");
        else
            fprintf(out, "title '%" PRIu64 " bytes'", point->bytes);
    }
    if (any_shared)
        fputs(", $sweep using 1:($3 > 0 ? $2 : NaN) with points pointtype 'x' textcolor 'red' "
              "title 'shared CPU'",
              out);
    fputc('\n', out);
}

int chart_draw(const struct chart *chart, const struct sweep *sweep, struct error *err)
{
    SCOPED(output_discard) struct output file = {0};
    struct gnuplot gnuplot = {0};
    if ((!is_text(chart) && output_open(&file, chart->path, err) < 0) ||
        gnuplot_start(&gnuplot, file.stream ? fileno(file.stream) : STDOUT_FILENO, err) < 0)
        return -1;
    fprintf(gnuplot.commands, "set terminal %s %s\n", chart->driver,
            is_text(chart) ? "nofeed size 80,24" : "size 1000,600 background 'white'\nset grid");
    write_data(sweep, gnuplot.commands);
    write_axes(sweep, is_text(chart), gnuplot.commands);
    write_curves(sweep, gnuplot.commands);
    if (gnuplot_finish(&gnuplot, err) < 0)
        return -1;
    return file.stream ? output_commit(&file, err) : 0;
}
