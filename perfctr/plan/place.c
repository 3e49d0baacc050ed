#include "perfctr/plan/place.h"

struct plan_place plan_place(const struct counter_plan *plan, int cpu, int home)
{
    struct plan_place place = {.cpu = cpu, .width = plan->own_width};
    for (uint32_t i = 0; i < plan_count(plan, PLAN_UNITS) && home >= 0 && home < ENCODING_MAX_CPUS;
         i++) {
        const struct plan_unit *unit = plan_unit(plan, i);
        if (!(unit->cpus[home / 64] >> home % 64 & 1) || place.unit_count == PLACE_MOST_UNITS)
            continue;
        place.units[place.unit_count++] = (struct place_unit){i, place.width};
        place.width += unit->width;
    }
    return place;
}

bool place_has_bundle(const struct counter_plan *plan, const struct plan_place *place,
                      size_t bundle)
{
    return place->cpu == PLAN_NONE ||
           encoding_has_cpu(plan_counters(plan, plan_bundle(plan, bundle)), place->cpu);
}

/* What is to be added to the source's words, or PLAN_NONE if the place does not have it. */
static long shift_of(const struct counter_plan *plan, const struct plan_place *place,
                     int32_t bundle)
{
    if (bundle == PLAN_NONE)
        return 0;
    for (size_t i = 0; bundle == PLAN_ANY_BUNDLE && i < plan->own_bundles; i++)
        if (place_has_bundle(plan, place, i))
            return plan_bundle(plan, i)->word;
    if (bundle == PLAN_ANY_BUNDLE)
        return PLAN_NONE;
    int32_t unit = plan_bundle(plan, (size_t)bundle)->unit;
    for (size_t i = 0; i < place->unit_count; i++)
        if ((int32_t)place->units[i].number == unit)
            return place->units[i].word;
    return unit == PLAN_NONE && place_has_bundle(plan, place, (size_t)bundle) ? 0 : PLAN_NONE;
}

size_t place_sources(const struct counter_plan *plan, const struct plan_place *place,
                     struct count_source *sources)
{
    const struct plan_source *planned = plan_items(plan, PLAN_SOURCES);
    size_t count = 0;
    for (size_t i = 0; i < plan_count(plan, PLAN_SOURCES); i++) {
        long shift = shift_of(plan, place, planned[i].bundle);
        if (shift == PLAN_NONE)
            continue;
        struct count_source source = planned[i].source;
        source.count_word += (uint32_t)shift;
        source.times_word += source.times_word ? (uint32_t)shift : 0;
        if (sources)
            sources[count] = source;
        count++;
    }
    return count;
}

void place_fail_sources(struct count_source *sources, size_t count, uint32_t word, uint32_t width,
                        int error)
{
    for (size_t i = 0; i < count; i++)
        if (sources[i].count_word - word < width)
            sources[i].error = error;
}
