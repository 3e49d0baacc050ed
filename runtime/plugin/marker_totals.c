#include "runtime/plugin/marker_totals.h"

#include "base/keyed.h"
#include "result/flat.h"
#include "result/metrics.h"

/* Whether a shared count covers another time than the thread's own. */
static bool has_other_span(const struct total *total, size_t events)
{
    long double own = total->inclusive[ROW_TIME].number;
    for (size_t i = 0; i < events; i++) {
        float span = total->inclusive[ROW_EVENTS + i].span;
        if (span > 0 && fabsl(span - own) > own / 100)
            return true;
    }
    return false;
}

/* The file has no place for coverage, or for "counted elsewhere". */
static struct value plain(struct value value)
{
    return value.state == VALUE_ABSENT ? value_absent(0) : value_measured(value_number(value));
}

static bool add_total(struct marker_file *file, struct keyset *keys, const struct result *result,
                      const struct total *total, int cpu)
{
    const struct result_group *group = &result->groups[total->group];
    int32_t key[] = {total->region, total->group};
    struct filed_region *region = KEYED_ELEMENT(keys, key, file->regions, file->region_count);
    if (keys->added)
        *region = (struct filed_region){strdup(result->regions[total->region].name), total->group,
                                        group->event_count};
    struct value *values =
        region && region->tag ? marker_file_add_thread(region, cpu, total->calls) : NULL;
    if (!values)
        return false;
    bool with_spans = has_other_span(total, group->event_count);
    values[ROW_TIME] = plain(total->inclusive[ROW_TIME]);
    for (size_t i = 0; i < group->event_count; i++) {
        values[ROW_EVENTS + i] = plain(metrics_shown_event(group, total->inclusive, i));
        values[ROW_EVENTS + i].span = with_spans ? total->inclusive[ROW_EVENTS + i].span : 0;
    }
    return true;
}

static int add_place(struct marker_file *file, struct keyset *keys, const struct result *result,
                     const struct result_place *place, const struct cpulist *cpus,
                     struct error *err)
{
    size_t thread = file->thread_count++;
    int cpu =
        place->cpu == RESULT_NONE && cpus->count ? cpus->ids[thread % cpus->count] : place->cpu;
    struct totals totals = {0};
    int status = totals_by_region(&totals, result, place, err);
    for (size_t i = 0; status == 0 && i < totals.count; i++)
        if (result->regions[totals.items[i].region].kind == REGION_MARKER &&
            totals.items[i].calls > 0 && !add_total(file, keys, result, &totals.items[i], cpu))
            status = error_no_memory(err);
    totals_clear(&totals);
    return status;
}

int marker_totals(struct marker_file *file, const struct result *result, const struct cpulist *cpus,
                  struct error *err)
{
    struct keyset keys = {0};
    int status = 0;
    for (size_t rank = 0; rank < result->rank_count; rank++)
        for (size_t i = 0; status == 0 && i < result->ranks[rank].place_count; i++)
            status = add_place(file, &keys, result, &result->ranks[rank].places[i], cpus, err);
    keyset_clear(&keys);
    file->group_count = result->group_count;
    if (file->thread_count < cpus->count)
        file->thread_count = cpus->count;
    if (status < 0)
        marker_file_clear(file);
    return status;
}
