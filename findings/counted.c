#include "findings/counted.h"

#include "base/array.h"
#include "result/flat.h"
#include "result/metrics.h"

#include <string.h>

static int kind_of_event(enum meaning_role role)
{
    return role == ROLE_INSTRUCTIONS    ? COUNTED_INSTRUCTIONS
           : role == ROLE_CYCLES        ? COUNTED_CYCLES
           : role == ROLE_BRANCH_MISSES ? COUNTED_BRANCH_MISSES
           : role == ROLE_CACHE_MISSES  ? COUNTED_CACHE_MISSES
                                        : RESULT_NONE;
}

static int kind_of_metric(const struct meaning *meaning)
{
    static const struct {
        struct meaning meaning;
        enum counted_kind kind;
    } kinds[] = {
        {{.role = ROLE_FLOP_RATE, .precision = PRECISION_DOUBLE}, COUNTED_FLOP_RATE},
        {{.role = ROLE_BANDWIDTH, .subject = OF_MEMORY}, COUNTED_BANDWIDTH},
        {{.role = ROLE_POWER, .subject = OF_PACKAGE}, COUNTED_POWER},
        {{.role = ROLE_SLOT_SHARE, .subject = OF_RETIRING}, COUNTED_RETIRING},
        {{.role = ROLE_SLOT_SHARE, .subject = OF_FRONT_END}, COUNTED_FRONT_END},
        {{.role = ROLE_SLOT_SHARE, .subject = OF_SPECULATION}, COUNTED_SPECULATION},
        {{.role = ROLE_SLOT_SHARE, .subject = OF_BACK_END}, COUNTED_BACK_END},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++)
        if (memcmp(meaning->aspects + ASPECT_ROLE, kinds[i].meaning.aspects + ASPECT_ROLE,
                   ASPECT_COUNT - ASPECT_ROLE) == 0)
            return (int)kinds[i].kind;
    return RESULT_NONE;
}

/* False if no place has the group for a whole command. */
static bool add_up(struct value *sum, const struct result *result, const struct result_rank *rank,
                   int32_t group)
{
    size_t width = result_value_count(result, group), found = 0;
    for (const struct result_place *it = rank->places; it < rank->places + rank->place_count; it++)
        for (const struct result_row *row = it->rows;
             it->kind != PLACE_THREAD && row < it->rows + it->row_count; row++) {
            if (row->group != group ||
                result->regions[result->paths[row->path].region].kind != REGION_PROGRAM)
                continue;
            if (found++)
                values_add_beside(sum, row->values, width);
            else
                memcpy(sum, row->values, width * sizeof *sum);
        }
    return found;
}

static void offer(double *figures, int kind, double figure)
{
    if (kind != RESULT_NONE && isnan(figures[kind]))
        figures[kind] = figure;
}

/* Returns 1 if the rank has the group. */
static int read_group(double *figures, const struct result *result, const struct result_rank *rank,
                      int32_t number, struct error *err)
{
    const struct result_group *group = &result->groups[number];
    SCOPED_FREE struct value *sum = array_new(result_value_count(result, number), sizeof *sum);
    SCOPED_FREE struct value *metrics = array_new(group->metric_count, sizeof *metrics);
    if (!sum || !metrics)
        return error_no_memory(err);
    if (!add_up(sum, result, rank, number))
        return 0;
    if (metrics_evaluate_rows(result, number, rank, sum, 1, metrics, err) < 0)
        return -1;
    for (size_t i = 0; i < group->event_count; i++)
        offer(figures, kind_of_event(group->events[i].role),
              (double)value_number(sum[ROW_EVENTS + i]));
    for (size_t i = 0; i < group->metric_count; i++)
        offer(figures, kind_of_metric(&group->metrics[i].meaning),
              (double)value_number(metrics[i]) * meaning_scale(&group->metrics[i].meaning));
    return 1;
}

int counted_add_rank(struct counted *counted, const struct result *result,
                     const struct result_rank *rank, struct error *err)
{
    double figures[COUNTED_KIND_COUNT];
    int found = 0;
    for (size_t i = 0; i < COUNTED_KIND_COUNT; i++)
        figures[i] = NAN;
    for (size_t i = 0; i < result->group_count; i++) {
        int status = read_group(figures, result, rank, (int32_t)i, err);
        if (status < 0)
            return -1;
        found += status;
    }
    if (!found)
        return 0;
    counted->ranks++;
    for (size_t i = 0; i < COUNTED_KIND_COUNT; i++)
        counted->sums[i] += figures[i];
    return keyset_add(&counted->hosts, &rank->host, sizeof rank->host) < 0 ? error_no_memory(err)
                                                                           : 0;
}

double counted_figure(const struct counted *counted, enum counted_kind kind)
{
    return !counted->ranks ? NAN
                           : counted->sums[kind] / (kind < COUNTED_RETIRING ? 1 : counted->ranks);
}

void counted_clear(struct counted *counted)
{
    keyset_clear(&counted->hosts);
    *counted = (struct counted){0};
}
