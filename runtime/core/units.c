#include "runtime/core/units.h"

#include "perfctr/units/exchange.h"
#include "runtime/core/arena.h"

#include <errno.h>

struct known_unit {
    const struct counter_plan *plan;
    uint32_t number;
    struct unit *unit; /* NULL after a failure */
    int failure;
    bool is_kept_running, is_counted_in; /* this process, among the table's */
    struct known_unit *next;
    const struct brief *brief;
};

static struct {
    const struct brief *brief;
    uint64_t job;
    struct arena arena;
    struct known_unit *known;
} units;

static int obtain(struct unit *unit)
{
    int failure = units.job ? exchange_fetch(unit, units.job, NULL)
                            : unit_open(unit, BRIEF_MOST_SHARED_REGIONS, false);
    for (size_t i = 0; i < unit->planned->bundles.count && !failure; i++)
        failure = counter_group_step_aside(&unit->groups[i]);
    return failure;
}

int units_get(const struct counter_plan *plan, uint32_t number, struct unit **unit)
{
    struct known_unit *known = units.known;
    while (known && (known->plan != plan || known->number != number))
        known = known->next;
    if (!known) {
        if (!(known = arena_allocate(&units.arena, sizeof *known)))
            return ENOMEM;
        *known = (struct known_unit){plan, number, unit_new(plan, number), .next = units.known,
                                     .brief = units.brief};
        units.known = known;
        if ((known->failure = known->unit ? obtain(known->unit) : ENOMEM)) {
            unit_free(known->unit);
            known->unit = NULL;
        }
    }
    if (known->unit && !known->is_counted_in)
        known->unit->table->processes++;
    known->is_counted_in = true;
    *unit = known->unit;
    return known->failure;
}

void units_start(const struct brief *brief)
{
    struct unit *unit;
    units.brief = brief;
    units.job = brief->job;
    for (size_t i = 0; i < brief_plan_count(brief) && !units.job; i++)
        for (uint32_t n = 0; n < plan_count(brief_plan(brief, i), PLAN_UNITS); n++)
            units_get(brief_plan(brief, i), n, &unit);
}

/* Those that stop come first, as they may hold the counters that the others need. */
void units_keep_running(const struct counter_plan *plan)
{
    for (int running = false; running <= true; running++) {
        for (struct known_unit *known = units.known; known; known = known->next) {
            if (known->unit && (known->plan == plan) == running &&
                known->is_kept_running != running)
                unit_use(known->unit, known->is_kept_running = running);
        }
    }
}

void units_close_unused(bool (*is_used)(const struct brief *brief))
{
    for (struct known_unit **link = &units.known, *known; (known = *link);) {
        if (is_used(known->brief)) {
            link = &known->next;
        } else {
            unit_free(known->unit);
            *link = known->next;
        }
    }
}

void units_after_fork(void)
{
    for (struct known_unit *known = units.known; known; known = known->next)
        known->is_kept_running = known->is_counted_in = false;
}

void units_tell_of_switch(const struct counter_plan *plan)
{
    struct unit *unit;
    /* A program may switch before its first region. */
    for (uint32_t n = 0, count = units.known ? 0 : plan_count(plan, PLAN_UNITS); n < count; n++)
        units_get(plan, n, &unit);
    for (struct known_unit *known = units.known; known; known = known->next)
        if (known->unit && known->plan == plan)
            known->unit->table->has_switched = true;
}
