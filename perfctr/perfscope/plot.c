#include "perfctr/perfscope/plot.h"

#include "base/array.h"
#include "perfctr/perfscope/gnuplot.h"
#include "result/metrics.h"

#include <stdlib.h>
#include <string.h>

/* With more curves there is no key. */
enum { LONGEST_TEXT_KEY = 6, LONGEST_IMAGE_KEY = 24 };

static const struct result_group *group_of(const struct plot *plot)
{
    return &plot->result->groups[plot->group];
}

static size_t row_width(const struct plot *plot)
{
    return 1 + plot->curve_count;
}

static double *row_at(const struct plot *plot, size_t point)
{
    return plot->points + point * row_width(plot);
}

static int add_curves(struct plot *plot, const enum axis *axes, struct error *err)
{
    for (size_t series = 0; series < series_count(group_of(plot)); series++) {
        for (size_t place = 0; axes[series] && place < plot->result->ranks->place_count; place++) {
            struct plotted_curve *curve = ARRAY_APPEND(plot->curves, plot->curve_count);
            if (!curve)
                return error_no_memory(err);
            *curve = (struct plotted_curve){series, place, axes[series]};
        }
    }
    plot->latest = calloc(row_width(plot), sizeof *plot->latest);
    plot->points = calloc(PLOT_MOST_POINTS * row_width(plot), sizeof *plot->points);
    return plot->latest && plot->points ? 0 : error_no_memory(err);
}

int plot_init(struct plot *plot, const struct strlist *wanted, struct error *err)
{
    const struct result_group *group = group_of(plot);
    SCOPED_FREE enum axis *axes = array_new(series_count(group), sizeof *axes);
    if (!axes)
        return error_no_memory(err);
    plot->stride = 1;
    if (choice_make(group, wanted, axes) > 0)
        return add_curves(plot, axes, err);
    return error_set(
        err, "group %s has no such metric; likwid-perfctr -g %s -H explains those that it has",
        group->name, group->name);
}

void plot_clear(struct plot *plot)
{
    free(plot->curves);
    free(plot->latest);
    free(plot->points);
    *plot = (struct plot){0};
}

/* A count that another column holds gets no curve of its own. */
static double number_of(struct value value)
{
    return value.state == VALUE_MEASURED ? (double)value.number : NAN;
}

static int evaluate(struct plot *plot, const struct result_interval *interval, struct error *err)
{
    const struct result_rank *rank = plot->result->ranks;
    size_t metric_count = group_of(plot)->metric_count;
    size_t width = result_value_count(plot->result, plot->group);
    SCOPED_FREE struct value *metrics =
        array_new(rank->place_count * metric_count, sizeof *metrics);
    if (!metrics)
        return error_no_memory(err);
    if (metrics_evaluate_rows(plot->result, plot->group, rank, interval->values, rank->place_count,
                              metrics, err) < 0)
        return -1;
    for (size_t i = 0; i < plot->curve_count; i++) {
        const struct plotted_curve *curve = &plot->curves[i];
        plot->latest[i] = number_of(
            metric_count > 0 ? metrics[curve->place * metric_count + curve->series]
                             : interval->values[curve->place * width + ROW_EVENTS + curve->series]);
    }
    return 0;
}

/* The mean of `weight` samples and one more, leaving out what was not measured. */
static double blend(double mean, size_t weight, double sample)
{
    if (isnan(mean) || isnan(sample))
        return isnan(mean) ? sample : mean;
    return mean + (sample - mean) / (double)(weight + 1);
}

static void halve(struct plot *plot)
{
    plot->point_count /= 2;
    for (size_t point = 0; point < plot->point_count; point++)
        for (size_t i = 0; i < row_width(plot); i++)
            row_at(plot, point)[i] =
                blend(row_at(plot, 2 * point)[i], 1, row_at(plot, 2 * point + 1)[i]);
    plot->newest_weight = plot->stride *= 2;
}

static void forget_before(struct plot *plot, double time)
{
    size_t old = 0;
    while (old + 1 < plot->point_count && *row_at(plot, old) < time)
        old++;
    plot->point_count -= old;
    memmove(plot->points, row_at(plot, old), plot->point_count * row_width(plot) * sizeof(double));
}

int plot_add(struct plot *plot, const struct result_interval *interval, struct error *err)
{
    if (evaluate(plot, interval, err) < 0)
        return -1;
    if (plot->range > 0)
        forget_before(plot, interval->end - plot->range);
    if (plot->point_count == 0 || plot->newest_weight == plot->stride) {
        if (plot->point_count == PLOT_MOST_POINTS)
            halve(plot);
        for (size_t i = 0; i < row_width(plot); i++)
            row_at(plot, plot->point_count)[i] = NAN;
        plot->point_count++;
        plot->newest_weight = 0;
    }
    double *row = row_at(plot, plot->point_count - 1);
    for (size_t i = 0; i < row_width(plot); i++)
        row[i] = blend(row[i], plot->newest_weight, i == 0 ? interval->end : plot->latest[i - 1]);
    plot->newest_weight++;
    return 0;
}

static bool curve_has_values(const struct plot *plot, size_t curve)
{
    for (size_t point = 0; point < plot->point_count; point++)
        if (!isnan(row_at(plot, point)[1 + curve]))
            return true;
    return false;
}

static size_t count_drawn(const struct plot *plot)
{
    size_t count = 0;
    for (size_t curve = 0; curve < plot->curve_count; curve++)
        count += curve_has_values(plot, curve);
    return count;
}

bool plot_has_values(const struct plot *plot)
{
    return count_drawn(plot) > 0;
}

void plot_write_data(const struct plot *plot, FILE *out)
{
    fprintf(out, "$group%d << EOD\n", plot->group + 1);
    for (size_t point = 0; point < plot->point_count; point++) {
        for (size_t i = 0; i < row_width(plot); i++) {
            double number = row_at(plot, point)[i];
            fprintf(out, isnan(number) ? "NaN " : "%.7g ", number);
        }
        putc('\n', out);
    }
    fputs("EOD\n", out);
}

enum { UNIT_SIZE = MEANING_UNIT_SIZE + 2 };

/* Returns the axis's label: the name of its one series, or else their unit, which it puts in
 * `unit`. */
static const char *write_axis(const struct plot *plot, enum axis axis, char unit[static UNIT_SIZE],
                              FILE *out)
{
    const char *name = axis == AXIS_LEFT ? "y" : "y2", *label = "", *first = NULL, *shared = "";
    double low = 0, high = 0;
    for (size_t curve = 0; curve < plot->curve_count; curve++) {
        if (plot->curves[curve].axis != axis || !curve_has_values(plot, curve))
            continue;
        const char *series = series_name(group_of(plot), plot->curves[curve].series);
        const char *own = series_unit(group_of(plot), plot->curves[curve].series);
        shared = !first || strcmp(own, shared) == 0 ? own : "";
        snprintf(unit, UNIT_SIZE, "[%s]", shared);
        if (!first)
            label = first = series;
        else if (series != first)
            label = *shared ? unit : "";
        for (size_t point = 0; point < plot->point_count; point++) {
            low = fmin(low, row_at(plot, point)[1 + curve]);
            high = fmax(high, row_at(plot, point)[1 + curve]);
        }
    }
    fprintf(out, "set %srange [%g:%g]\n", name, 1.1 * low, high > 0 ? 1.1 * high : 1);
    fprintf(out, first ? "set %stics nomirror\n" : "unset %stics\n", name);
    return label;
}

/* Text cannot be turned upright, and gnuplot would write an axis's label across the curves. */
static void write_labels(const char *title, const char *left, const char *right,
                         enum plot_medium medium, FILE *out)
{
    if (medium == PLOT_IMAGE) {
        gnuplot_write_setting(out, "title", title);
        gnuplot_write_setting(out, "ylabel", left);
        gnuplot_write_setting(out, "y2label", right);
        return;
    }
    char text[256];
    snprintf(text, sizeof text, "%.60s%s%.80s%s%.80s", title, *left ? "   left: " : "", left,
             *right ? "   right: " : "", right);
    gnuplot_write_setting(out, "title", text);
}

static void write_curve(const struct plot *plot, size_t index, FILE *out)
{
    const struct plotted_curve *curve = &plot->curves[index];
    const struct result_rank *rank = plot->result->ranks;
    char prefix[24] = "";
    if (rank->place_count > 1)
        snprintf(prefix, sizeof prefix, "C%d: ", rank->places[curve->place].cpu);
    fprintf(out, "$group%d using 1:%zu axes x1y%d with %s linewidth 2%s title ", plot->group + 1,
            index + 2, curve->axis == AXIS_LEFT ? 1 : 2, plot->point_count > 1 ? "lines" : "points",
            curve->axis == AXIS_RIGHT && plot->point_count > 1 ? " dashtype 2" : "");
    gnuplot_write_quoted(out, prefix, series_name(group_of(plot), curve->series));
}

void plot_write_commands(const struct plot *plot, enum plot_medium medium, FILE *out)
{
    size_t longest_key = medium == PLOT_TEXT ? LONGEST_TEXT_KEY : LONGEST_IMAGE_KEY;
    double end = *row_at(plot, plot->point_count - 1);
    fprintf(out, "set xlabel 'Time [s]'\nset xrange [%.9g:%.9g]\n",
            plot->range > 0 ? fmax(0, end - plot->range) : 0, fmax(end, plot->range));
    fputs(count_drawn(plot) > longest_key ? "unset key\n"
                                          : "set key below height 1 width 1 samplen 3 noenhanced\n",
          out);
    char units[2][UNIT_SIZE];
    const char *left = write_axis(plot, AXIS_LEFT, units[0], out);
    const char *right = write_axis(plot, AXIS_RIGHT, units[1], out);
    write_labels(group_of(plot)->name, left, right, medium, out);
    const char *separator = "plot ";
    for (size_t curve = 0; curve < plot->curve_count; curve++) {
        if (curve_has_values(plot, curve)) {
            fputs(separator, out);
            write_curve(plot, curve, out);
            separator = ", ";
        }
    }
    putc('\n', out);
}
