#include "report/digest/figures.h"

#include "base/array.h"

struct column_sums {
    struct spread spread; /* a point's rank is its place */
    float coverage;
    uint32_t reason;
};

static bool make_room(struct figures *figures, size_t width)
{
    size_t count = SCOPE_COUNT * width;
    figures->width = width;
    figures->columns = array_new(count, sizeof *figures->columns);
    figures->peaks = array_new(figures->row->run_count * count, sizeof *figures->peaks);
    if (!figures->columns || !figures->peaks)
        return false;
    for (size_t i = 0; i < count; i++)
        figures->columns[i].coverage = 1;
    for (size_t i = 0; i < figures->row->run_count * count; i++)
        figures->peaks[i] = NAN;
    return true;
}

static void add_value(struct column_sums *sums, double *peak, const struct value *value,
                      size_t place)
{
    if (value->state == VALUE_ABSENT && value->reason)
        sums->reason = value->reason;
    if (value->state != VALUE_MEASURED)
        return;
    spread_add(&sums->spread, (struct spread_point){value->number, (int32_t)place});
    if (!((double)value->number <= *peak))
        *peak = (double)value->number;
    if (value->coverage < sums->coverage)
        sums->coverage = value->coverage;
}

int figures_add(struct figures *figures, const struct ledger *places, struct error *err)
{
    if (!figures->columns && !make_room(figures, places->width))
        return error_no_memory(err);
    size_t count = SCOPE_COUNT * figures->width;
    for (size_t line = 0; line < places->count; line++) {
        const struct value *values = ledger_value(places, INCLUSIVE, line, 0);
        double *peaks =
            &figures->peaks[summary_find_run(figures->row, places->lines[line].repeat) * count];
        for (size_t i = 0; i < count; i++)
            add_value(&figures->columns[i], &peaks[i], &values[i], places->lines[line].place);
    }
    return 0;
}

static double mean_peak(const struct figures *figures, size_t position)
{
    double sum = 0, count = 0;
    for (size_t run = 0; run < figures->row->run_count; run++) {
        double peak = figures->peaks[run * SCOPE_COUNT * figures->width + position];
        sum += isnan(peak) ? 0 : peak;
        count += !isnan(peak);
    }
    return count > 0 ? sum / count : NAN;
}

struct column_figures figures_of(const struct figures *figures, enum scope scope, size_t column)
{
    size_t position = scope * figures->width + column;
    const struct column_sums *sums = &figures->columns[position];
    struct statistics of = spread_statistics(&sums->spread, &(double){0});
    return (struct column_figures){of.count,
                                   (double)of.sum,
                                   (double)of.mean,
                                   (double)of.minimum,
                                   (double)of.maximum,
                                   (size_t)sums->spread.extremes[SPREAD_HIGH]->rank,
                                   mean_peak(figures, position),
                                   sums->coverage,
                                   sums->reason};
}

void figures_clear(struct figures *figures)
{
    free(figures->columns);
    free(figures->peaks);
    *figures = (struct figures){0};
}
