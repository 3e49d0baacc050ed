#include "runtime/core/meter.h"

#include "perfctr/units/stretch.h"
#include "runtime/core/units.h"

static void open_bundles(struct meter *meter, const struct counter_plan *plan)
{
    for (uint32_t i = 0; i < plan->own_bundles; i++) {
        const struct plan_bundle *planned = plan_bundle(plan, i);
        struct bundle *bundle = &meter->bundles[meter->bundle_count];
        if (!place_has_bundle(plan, &meter->place, i))
            continue;
        int failure = bundle_open(bundle, plan_counters(plan, planned), planned->counters.count,
                                  planned->pinned);
        if (failure) {
            place_fail_sources(meter->sources, meter->source_count, planned->word,
                               BLOCK_COUNTS + planned->counters.count, failure);
            continue;
        }
        bundle->word = planned->word;
        meter->bundle_count++;
        if (bundle->leading && bundle->leader && !meter->topdown)
            meter->topdown = bundle;
    }
}

static bool open_units(struct meter *meter, const struct counter_plan *plan, struct arena *arena)
{
    for (uint32_t i = 0; i < meter->place.unit_count; i++) {
        struct place_unit unit = meter->place.units[i];
        uint32_t width = plan_unit(plan, unit.number)->width;
        struct unit_reader *reader = &meter->readers[i];
        if (!(reader->words = arena_allocate(arena, 2 * width * sizeof *reader->words)))
            return false;
        int failure = units_get(plan, unit.number, &reader->unit);
        if (failure)
            place_fail_sources(meter->sources, meter->source_count, unit.word, width, failure);
        else
            stretch_begin_visit(reader);
    }
    return true;
}

static enum meter_way quickest_way(const struct meter *meter)
{
    if (!timebase_uses_counter || meter->usage_word || meter->bundle_count > 1)
        return METER_IN_FULL;
    if (meter->bundle_count == 0)
        return meter->own_width == 1 ? METER_BY_TICKS : METER_IN_FULL;
    const struct bundle *bundle = meter->bundles;
    if (!bundle->leader || bundle->word != READING_TICKS + 1)
        return METER_IN_FULL;
    return bundle->leading || bundle->end == bundle->counters ? METER_BY_BUNDLE : METER_BY_PAGES;
}

bool meter_open(struct meter *meter, const struct counter_plan *plan, int cpu, int home,
                struct arena *arena)
{
    *meter = (struct meter){.own_width = 1, .place.width = 1};
    if (plan) {
        meter->own_width = plan->own_width;
        meter->usage_word = plan->usage_word;
        meter->place = plan_place(plan, cpu, home);
        meter->source_count = (uint32_t)place_sources(plan, &meter->place, NULL);
        meter->sources = arena_allocate(arena, meter->source_count * sizeof *meter->sources);
        meter->bundles = arena_allocate(arena, plan->own_bundles * sizeof *meter->bundles);
        if (!meter->sources || !meter->bundles)
            return false;
        place_sources(plan, &meter->place, meter->sources);
        if (!open_units(meter, plan, arena))
            return false;
        open_bundles(meter, plan);
    }
    for (uint32_t i = 0; i < meter->source_count; i++)
        meter->has_gauges |= meter->sources[i].flags & SOURCE_GAUGE;
    meter->way = quickest_way(meter);
    return true;
}

void meter_enable(const struct meter *meter, bool enable)
{
    for (uint32_t i = 0; i < meter->bundle_count; i++)
        counter_group_enable(&meter->bundles[i].group, enable);
}

void meter_close(struct meter *meter, bool forked)
{
    for (uint32_t i = 0; i < meter->bundle_count; i++)
        bundle_close(&meter->bundles[i], forked);
    for (uint32_t i = 0; i < PLACE_MOST_UNITS && !forked; i++)
        stretch_end_visit(&meter->readers[i]);
}

int meter_read_in_full(const struct meter *meter, uint64_t *reading)
{
    int failure = 0;
    for (struct bundle *it = meter->bundles, *end = it + meter->bundle_count; it != end; it++) {
        int own = bundle_read(it, reading + it->word);
        failure = own ? own : failure;
    }
    if (meter->usage_word)
        meter_read_usage(reading + meter->usage_word);
    reading[READING_TICKS] = timebase_now();
    return failure;
}

void meter_ask_kernel(const struct meter *meter, uint64_t *reading)
{
    for (uint32_t i = 0; i < meter->bundle_count; i++)
        bundle_ask_kernel(&meter->bundles[i], reading + meter->bundles[i].word);
    reading[READING_TICKS] = timebase_now();
}

void meter_try_units(struct meter *meter)
{
    for (struct unit_reader *it = meter->readers; it < meter->readers + PLACE_MOST_UNITS; it++) {
        if (it->unit)
            unit_read(it);
        it->fresh_until = 0;
    }
}

void meter_read_usage(uint64_t *words)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    /* Its own times advance only with the scheduler's tick. */
    words[PLAN_CPU_TIME] = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    plan_usage_counts(words, &usage);
}
