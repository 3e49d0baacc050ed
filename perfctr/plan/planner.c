#include "perfctr/plan/planner.h"

#include "perfctr/plan/draft.h"
#include "perfctr/plan/pack.h"

#include <stdlib.h>
#include <string.h>

struct planner {
    const struct plan_request *request;
    struct needs needs;
    struct packing packing;
    struct draft draft;
    uint32_t *first_counters; /* in the plan, for each packed bundle */
};

static const struct needed_counter *leader_of(const struct planner *planner, size_t packed)
{
    const struct packed_bundle *bundle = &planner->packing.bundles[packed];
    return bundle->count ? &planner->needs.counters[bundle->counters[0]] : NULL;
}

static void add_counters(struct planner *planner)
{
    for (size_t i = 0; i < planner->packing.count; i++) {
        const struct packed_bundle *bundle = &planner->packing.bundles[i];
        planner->first_counters[i] = draft_count(&planner->draft, PLAN_COUNTERS);
        for (size_t j = 0; j < bundle->count; j++)
            draft_add(&planner->draft, PLAN_COUNTERS,
                      &planner->needs.counters[bundle->counters[j]].encoding, 1);
    }
}

/* Its block is put at `*width`, which grows by it. */
static void add_bundle(struct planner *planner, size_t packed, int32_t unit, int cpu,
                       uint32_t *width)
{
    const struct packed_bundle *bundle = &planner->packing.bundles[packed];
    struct plan_bundle planned;
    memset(&planned, 0, sizeof planned);
    planned.counters =
        (struct plan_range){planner->first_counters[packed], (uint32_t)bundle->count};
    planned.unit = unit;
    planned.cpu = cpu;
    planned.word = *width;
    planned.pinned = bundle->pinned;
    draft_add(&planner->draft, PLAN_BUNDLES, &planned, 1);
    *width += BLOCK_COUNTS + planned.counters.count;
}

static void add_own_bundles(struct planner *planner)
{
    struct counter_plan *heading = &planner->draft.heading;
    heading->own_width = READING_TICKS + 1;
    for (size_t i = 0; i < planner->packing.count; i++)
        if (leader_of(planner, i) && leader_of(planner, i)->scope == EVENT_THREAD)
            add_bundle(planner, i, PLAN_NONE, PLAN_NONE, &heading->own_width);
    heading->own_bundles = draft_count(&planner->draft, PLAN_BUNDLES);
    for (size_t i = 0; i < planner->needs.term_count && !heading->usage_word; i++) {
        if (planner->needs.terms[i].counter == PLAN_NONE) {
            heading->usage_word = heading->own_width;
            heading->own_width += PLAN_USAGE_COUNT;
        }
    }
}

/* ---- Units ---- */

static int unit_number(const struct result_cpu *cpu, enum event_scope scope)
{
    if (scope == EVENT_CORE)
        return cpu->core;
    return scope == EVENT_LLC && cpu->llc != RESULT_NONE ? cpu->llc : cpu->socket;
}

static void add_cpus(struct plan_unit *unit, const struct result_machine *machine, int number)
{
    for (size_t i = 0; i < machine->cpu_count; i++) {
        int cpu = machine->cpus[i].id;
        if (unit_number(&machine->cpus[i], unit->scope) == number && cpu < ENCODING_MAX_CPUS)
            unit->cpus[cpu / 64] |= (uint64_t)1 << cpu % 64;
    }
}

/* A bundle is opened only on the CPUs of its PMU's mask: any other would get the same counter. */
static void add_unit(struct planner *planner, struct plan_unit *unit)
{
    struct draft *draft = &planner->draft;
    unit->bundles.first = draft_count(draft, PLAN_BUNDLES);
    for (size_t i = 0; i < planner->packing.count; i++) {
        const struct needed_counter *leader = leader_of(planner, i);
        for (int word = 0; leader && leader->scope == unit->scope && word < ENCODING_MAX_CPUS / 64;
             word++)
            for (uint64_t left = unit->cpus[word] & leader->encoding.cpus[word]; left;
                 left &= left - 1)
                add_bundle(planner, i, (int32_t)draft_count(draft, PLAN_UNITS),
                           64 * word + __builtin_ctzll(left), &unit->width);
    }
    unit->bundles.count = draft_count(draft, PLAN_BUNDLES) - unit->bundles.first;
    if (planner->request->pools_units)
        memset(unit->cpus, 0xff, sizeof unit->cpus);
    if (unit->bundles.count)
        draft_add(draft, PLAN_UNITS, unit, 1);
}

static bool has_scope(const struct needs *needs, enum event_scope scope)
{
    for (size_t i = 0; i < needs->counter_count; i++)
        if (needs->counters[i].scope == scope)
            return true;
    return false;
}

static void add_units(struct planner *planner, enum event_scope scope)
{
    const struct plan_request *request = planner->request;
    const struct result_machine *machine = request->machine;
    struct plan_unit measured = {.scope = scope};
    for (size_t i = 0; i < request->cpu_count; i++) {
        int cpu = request->cpus[i];
        size_t at = 0;
        while (at < machine->cpu_count && machine->cpus[at].id != cpu)
            at++;
        if (at == machine->cpu_count || cpu >= ENCODING_MAX_CPUS ||
            measured.cpus[cpu / 64] >> cpu % 64 & 1)
            continue;
        struct plan_unit unit = {.scope = scope, .number = unit_number(&machine->cpus[at], scope)};
        add_cpus(&measured, machine, unit.number);
        add_cpus(&unit, machine, unit.number);
        if (!request->pools_units)
            add_unit(planner, &unit);
    }
    if (request->pools_units)
        add_unit(planner, &measured);
}

/* ---- Sources ---- */

static void add_source(struct planner *planner, struct count_source source, int32_t bundle)
{
    struct plan_source planned;
    memset(&planned, 0, sizeof planned);
    planned.source = source;
    planned.bundle = bundle;
    draft_add(&planner->draft, PLAN_SOURCES, &planned, 1);
}

/* A counter of a unit is in a bundle for each unit. */
static void add_counted_sources(struct planner *planner, struct count_source source,
                                const struct needed_counter *counter)
{
    struct draft *draft = &planner->draft;
    const struct plan_bundle *bundles = draft_items(draft, PLAN_BUNDLES);
    const struct plan_unit *units = draft_items(draft, PLAN_UNITS);
    for (uint32_t i = 0; i < draft_count(draft, PLAN_BUNDLES); i++) {
        if (bundles[i].counters.first != planner->first_counters[counter->bundle])
            continue;
        source.unit = bundles[i].unit == PLAN_NONE ? 0 : units[bundles[i].unit].number;
        source.count_word = bundles[i].word + BLOCK_COUNTS + (uint32_t)counter->position;
        source.times_word = bundles[i].word + BLOCK_ENABLED;
        add_source(planner, source, (int32_t)i);
    }
}

/* A bundle of the PMU that the counter would have been on, or PLAN_NONE. */
static int32_t bundle_beside(const struct planner *planner, const struct needed_counter *counter)
{
    const struct plan_bundle *bundles = draft_items(&planner->draft, PLAN_BUNDLES);
    const struct event_encoding *counters = draft_items(&planner->draft, PLAN_COUNTERS);
    for (uint32_t i = 0; i < planner->draft.heading.own_bundles; i++)
        if (strcmp(counters[bundles[i].counters.first].pmu, counter->encoding.pmu) == 0)
            return (int32_t)i;
    return PLAN_NONE;
}

/* Where counters take turns anyway, the time on another kind of core cannot be told from that. */
static bool is_by_kind(const struct planner *planner, const struct needed_counter *counter)
{
    const struct result_machine *machine = planner->request->machine;
    if (planner->request->subject != PLAN_THREADS || counter->scope != EVENT_THREAD ||
        planner->packing.is_crowded)
        return false;
    for (size_t i = 0; i < machine->cpu_count; i++)
        if (!encoding_has_cpu(&counter->encoding, machine->cpus[i].id))
            return true;
    return false;
}

static void add_term(struct planner *planner, const struct needed_term *term)
{
    struct count_source source = {.event = term->event, .flags = term->flags, .scale = term->scale};
    if (term->counter < 0) {
        source.count_word = term->counter == PLAN_NONE
                                ? planner->draft.heading.usage_word + term->usage
                                : BLOCK_ENABLED;
        add_source(planner, source, (int32_t)term->counter);
        return;
    }
    const struct needed_counter *counter = &planner->needs.counters[term->counter];
    if (counter->bundle != PLAN_NONE) {
        source.flags |= is_by_kind(planner, counter) ? SOURCE_BY_KIND : 0;
        add_counted_sources(planner, source, counter);
    } else {
        source.flags |= SOURCE_GAVE_WAY;
        add_source(planner, source, bundle_beside(planner, counter));
    }
}

/* A sum that lacks a term would be too low. But one kind of core can do without the other's. */
static bool is_refused(struct planner *planner, const struct needed_term *term, size_t first)
{
    struct needs *needs = &planner->needs;
    for (const struct needed_term *other = needs->terms + first;
         term->counter >= 0 && other < needs->terms + needs->term_count &&
         other->event == term->event;
         other++) {
        const struct needed_counter *counter = &needs->counters[other->counter];
        if (!counter->failure ||
            (term->flags & SOURCE_TAKES_TURNS &&
             strcmp(counter->encoding.pmu, needs->counters[term->counter].encoding.pmu) != 0))
            continue;
        bool whole_cpu = counter->scope != EVENT_THREAD || planner->request->subject == PLAN_CPUS;
        counter_failure_text(needs->events[term->event].reason, counter->failure,
                             counter_access_of(&counter->encoding, whole_cpu));
        needs->events[term->event].is_missing = true;
        return true;
    }
    return false;
}

static void add_sources(struct planner *planner)
{
    const struct needed_term *terms = planner->needs.terms;
    for (size_t i = 0, first = 0; i < planner->needs.term_count && !planner->draft.failed; i++) {
        first = terms[i].event == terms[first].event ? first : i;
        if (!is_refused(planner, &terms[i], first))
            add_term(planner, &terms[i]);
    }
}

static int fill_draft(struct planner *planner, struct error *err)
{
    if (needs_find(&planner->needs, planner->request, err) < 0 ||
        pack_counters(&planner->packing, &planner->needs, err) < 0)
        return -1;
    if (planner->request->subject == PLAN_THREADS)
        pack_join_software(&planner->packing, &planner->needs);
    planner->first_counters = calloc(planner->packing.count + 1, sizeof *planner->first_counters);
    if (!planner->first_counters)
        return error_no_memory(err);
    planner->draft.heading.number = planner->request->number;
    planner->draft.heading.is_crowded = planner->packing.is_crowded;
    add_counters(planner);
    add_own_bundles(planner);
    for (enum event_scope scope = EVENT_CORE; scope <= EVENT_SOCKET; scope++)
        if (has_scope(&planner->needs, scope))
            add_units(planner, scope);
    add_sources(planner);
    draft_add(&planner->draft, PLAN_EVENTS, planner->needs.events, planner->needs.event_count);
    return 0;
}

struct counter_plan *counter_plan_make(const struct plan_request *request, struct error *err)
{
    struct planner planner = {request};
    int status = fill_draft(&planner, err);
    planner.draft.failed |= status < 0;
    struct counter_plan *plan = draft_finish(&planner.draft);
    if (status == 0 && !plan)
        error_format(err, 0, "out of memory");
    needs_clear(&planner.needs);
    free(planner.packing.bundles);
    free(planner.first_counters);
    return plan;
}
