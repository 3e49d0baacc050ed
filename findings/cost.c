#include "findings/cost.h"

#include "base/array.h"
#include "base/number.h"
#include "result/live/keys.h"
#include "result/tau/file.h"

#include <stdlib.h>

/* NaN if the rank does not tell. */
static double seconds_of(const struct result_rank *rank, const char *key)
{
    const char *text = tau_metadata_value(&rank->metadata, key);
    struct error ignored;
    double nanoseconds;
    return text && number_parse_real(text, &nanoseconds, &ignored) == 0 && nanoseconds >= 0
               ? nanoseconds / 1e9
               : NAN;
}

static const struct result_region *region_of(const struct result *result,
                                             const struct result_row *row)
{
    return &result->regions[result->paths[row->path].region];
}

/* Groups that are counted at once repeat the calls, and so do the paths of TAU's files. */
static bool has_own_calls(const struct result *result, const struct result_place *place,
                          const struct result_row *row)
{
    const struct result_region *region = region_of(result, row);
    return row->group == place->rows->group &&
           !(place->partial_paths && result->paths[row->path].parent != RESULT_NONE) &&
           region->kind != REGION_SAMPLE && region->role != REGION_CONTEXT;
}

struct prices {
    double timed, untimed;
};

static double cost_of(const struct result_row *row, struct prices prices)
{
    return (double)row->calls * prices.timed + (double)row->untimed_calls * prices.untimed;
}

static int add_place(struct cost *cost, const struct result *result,
                     const struct result_place *place, struct prices prices)
{
    const struct result_row *end = place->rows + place->row_count;
    double estimated = 0, measured = 0;
    for (const struct result_row *row = place->rows; row < end; row++) {
        if (!has_own_calls(result, place, row))
            continue;
        estimated += cost_of(row, prices);
        if (region_of(result, row)->role == REGION_OURS &&
            row->values[ROW_TIME].state == VALUE_MEASURED)
            measured += (double)row->values[ROW_TIME].number;
    }
    /* Calls that would have taken longer than their thread were cheaper than those at the start. */
    double factor = measured > 0 && estimated > measured ? measured / estimated : 1;
    cost->measured_seconds += measured;
    cost->seconds += estimated * factor;
    for (const struct result_row *row = place->rows; row < end; row++) {
        int32_t region = result->paths[row->path].region;
        if (!has_own_calls(result, place, row))
            continue;
        while (cost->region_count <= (size_t)region)
            if (!ARRAY_APPEND(cost->regions, cost->region_count))
                return -1;
        cost->regions[region] += cost_of(row, prices) * factor;
    }
    return 0;
}

int cost_add_rank(struct cost *cost, const struct result *result, const struct result_rank *rank,
                  struct error *err)
{
    struct prices prices = {seconds_of(rank, KEY_TIMED_COST), seconds_of(rank, KEY_UNTIMED_COST)};
    cost->has_gaps |= isnan(prices.timed + prices.untimed);
    for (size_t i = 0; !cost->has_gaps && i < rank->place_count; i++)
        if (rank->places[i].kind != PLACE_PROCESS &&
            add_place(cost, result, &rank->places[i], prices) < 0)
            return error_no_memory(err);
    return 0;
}

double cost_share(const struct cost *cost)
{
    return cost->has_gaps || !(cost->measured_seconds > 0)
               ? NAN
               : fmin(cost->seconds / cost->measured_seconds, 1);
}

size_t cost_list_highest(const struct cost *cost, int32_t *regions, size_t capacity)
{
    size_t count = 0;
    for (size_t region = 0; region < cost->region_count; region++) {
        size_t at = count;
        for (; at > 0 && cost->regions[regions[at - 1]] < cost->regions[region]; at--)
            if (at < capacity)
                regions[at] = regions[at - 1];
        if (at < capacity && cost->regions[region] > 0) {
            regions[at] = (int32_t)region;
            count += count < capacity;
        }
    }
    return count;
}

void cost_clear(struct cost *cost)
{
    free(cost->regions);
    *cost = (struct cost){0};
}
