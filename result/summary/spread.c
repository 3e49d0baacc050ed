#include "result/summary/spread.h"

#include "base/array.h"

static bool is_further(enum spread_end end, const struct spread_point *a,
                       const struct spread_point *b)
{
    if (a->number == b->number)
        return a->rank < b->rank;
    return (a->number > b->number) == (end == SPREAD_HIGH);
}

/* `known` is how many the end has. */
static inline void offer(struct spread *spread, enum spread_end end, size_t known,
                         const struct spread_point *point)
{
    struct spread_point *extremes = spread->extremes[end];
    size_t at = known < SPREAD_EXTREMES ? known : SPREAD_EXTREMES;
    for (; at && is_further(end, point, &extremes[at - 1]); at--)
        if (at < SPREAD_EXTREMES)
            extremes[at] = extremes[at - 1];
    if (at < SPREAD_EXTREMES)
        extremes[at] = *point;
}

void spread_add(struct spread *spread, struct spread_point point)
{
    offer(spread, SPREAD_LOW, spread->count, &point);
    offer(spread, SPREAD_HIGH, spread->count, &point);
    spread->count++;
    spread->sum += point.number;
}

int spread_merge(struct spread *spread, const struct spread *more)
{
    for (enum spread_end end = 0; end < SPREAD_ENDS; end++)
        for (size_t i = 0; i < spread_extreme_count(more); i++)
            offer(spread, end, spread->count + i, &more->extremes[end][i]);
    spread->count += more->count;
    spread->sum += more->sum;
    return histogram_merge(&spread->histogram, &more->histogram);
}

struct statistics spread_statistics(const struct spread *spread, double *error)
{
    struct statistics of = {spread->count, NAN, NAN, NAN, NAN, NAN, {NAN, NAN, NAN}};
    *error = 0;
    if (!spread->count)
        return of;
    of.sum = spread->sum;
    of.mean = spread->sum / spread->count;
    of.minimum = spread->extremes[SPREAD_LOW][0].number;
    of.maximum = spread->extremes[SPREAD_HIGH][0].number;
    for (size_t i = 0; i < ARRAY_LENGTH(of.quartiles); i++) {
        double off, quartile = histogram_element(&spread->histogram,
                                                 statistics_quartile_position(i, of.count), &off);
        of.quartiles[i] = quartile;
        if (off > 0)
            *error = fmax(*error, off / fabs(quartile));
    }
    return of;
}
