#include "result/live/declared.h"

#include "base/array.h"
#include "result/live/nodes.h"

#include <stdlib.h>

static const struct result_event EVENTS[] = {{"DECLARED_FLOPS", "WORK0"},
                                             {"DECLARED_BYTES", "WORK1"}};

static const struct result_metric METRICS[] = {
    {"Runtime (RDTSC) [s]", "time", "less"},
    {"Declared [MFLOP/s]", "1.0E-06*WORK0/time", "more flops declared"},
    {"Declared bandwidth [MBytes/s]", "1.0E-06*WORK1/time", "more bandwidth declared"},
    {"Declared data volume [GBytes]", "1.0E-09*WORK1", "less volume declared"},
    {"Declared intensity [FLOP/Byte]", "WORK0/WORK1", "more"},
};

struct region_key {
    uint32_t thread, region;
};

static struct region_key key_of(const struct live_entries *entries, size_t node)
{
    return (struct region_key){entries->layouts[entries->nodes[node]->layout]->thread,
                               entries->nodes[node]->region};
}

static void add_amounts(struct live_amounts *sum, struct live_amounts part, double sign)
{
    sum->flops += sign * part.flops;
    sum->bytes += sign * part.bytes;
}

static bool has_run(const struct live_entries *entries, size_t node)
{
    return entries->nodes[node]->calls > 0 || live_is_open(entries->nodes[node]);
}

static int add_work(struct declared *declared, const struct live_entries *entries,
                    const struct live_work *work, struct live_amounts *strays)
{
    struct region_key key = key_of(entries, (size_t)work->node);
    long number = keyset_add(&declared->regions, &key, sizeof key);
    if (number < 0)
        return -1;
    struct live_amounts *sum =
        has_run(entries, (size_t)work->node) ? &declared->by_node[work->node] : &strays[number];
    add_amounts(&declared->by_region[number], work->total, 1);
    add_amounts(sum, work->total, 1);
    /* A pass that never ended has no time either. */
    if (entries->nodes[work->node]->calls < work->latest_call)
        add_amounts(sum, work->latest, -1);
    return 0;
}

static long region_number(const struct declared *declared, const struct live_entries *entries,
                          size_t node)
{
    struct region_key key = key_of(entries, node);
    return keyset_find(&declared->regions, &key, sizeof key);
}

/* Work that was declared where the region never ran goes to the thread's first path to it. */
static void place_strays(struct declared *declared, const struct live_entries *entries,
                         struct live_amounts *strays, struct result *result)
{
    for (size_t node = 0; node < entries->node_count; node++) {
        long number = entries->nodes[node]->calls ? region_number(declared, entries, node) : -1;
        if (number < 0)
            continue;
        add_amounts(&declared->by_node[node], strays[number], 1);
        strays[number] = (struct live_amounts){0};
    }
    for (size_t i = 0; i < declared->regions.count; i++)
        if (strays[i].flops + strays[i].bytes > 0)
            strlist_add_once(&result->notes, "some declared work is left out: its thread did not "
                                             "run the region. Each thread declares its own part");
}

int declared_read(struct declared *declared, const struct live_entries *entries,
                  struct result *result, struct error *err)
{
    if (entries->work_count == 0)
        return 0;
    struct result_group group = {LIVE_DECLARED_GROUP, EVENTS, ARRAY_LENGTH(EVENTS), METRICS,
                                 ARRAY_LENGTH(METRICS)};
    if ((declared->group = result_group(result, &group, err)) < 0)
        return -1;
    declared->by_node = calloc(entries->node_count, sizeof *declared->by_node);
    declared->by_region = calloc(entries->work_count, sizeof *declared->by_region);
    struct live_amounts *strays = calloc(entries->work_count, sizeof *strays);
    bool ready = declared->by_node && declared->by_region && strays;
    for (size_t i = 0; i < entries->work_count && ready; i++)
        ready = add_work(declared, entries, entries->works[i], strays) == 0;
    if (ready)
        place_strays(declared, entries, strays, result);
    free(strays);
    return ready ? 0 : error_no_memory(err);
}

bool declared_covers(const struct declared *declared, const struct live_entries *entries,
                     size_t node)
{
    return region_number(declared, entries, node) >= 0;
}

static struct value value_of(double amount, double in_region, struct result *result)
{
    return in_region > 0 && isfinite(amount) ? value_measured(fmax(amount, 0))
                                             : value_absent(result_reason(result, "not declared"));
}

void declared_fill(const struct declared *declared, const struct live_entries *entries, size_t node,
                   struct result *result, struct value *values)
{
    struct live_amounts in_region = declared->by_region[region_number(declared, entries, node)];
    values[ROW_EVENTS] = value_of(declared->by_node[node].flops, in_region.flops, result);
    values[ROW_EVENTS + 1] = value_of(declared->by_node[node].bytes, in_region.bytes, result);
}

void declared_clear(struct declared *declared)
{
    free(declared->by_node);
    free(declared->by_region);
    keyset_clear(&declared->regions);
    *declared = (struct declared){0};
}
