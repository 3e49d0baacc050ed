#include "perfctr/plan/needs.h"

#include "base/keyed.h"
#include "perfctr/counters/powercap.h"
#include "perfctr/counters/probe.h"
#include "perfctr/events/metrics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JOULES_PER_MICROJOULE 1e-6

struct finder {
    struct needs *needs;
    const struct plan_request *request;
    struct keyset counters;
    const struct event_encoding *clock; /* a thread's CPU time, if it is wanted */
    bool failed;                        /* memory was short */
};

static struct plan_event *latest_event(const struct finder *finder)
{
    return &finder->needs->events[finder->needs->event_count - 1];
}

static void set_missing(struct finder *finder, const char *reason)
{
    snprintf(latest_event(finder)->reason, COUNTER_FAILURE_SIZE, "%s", reason);
    latest_event(finder)->is_missing = true;
}

/* Equal encodings share a counter, whatever their labels and groups. */
static long need_counter(struct finder *finder, struct needed_counter wanted)
{
    struct needs *needs = finder->needs;
    const struct event_encoding *encoding = &wanted.encoding;
    struct {
        char pmu[ENCODING_PMU_SIZE];
        uint64_t words[7];
    } key = {"",
             {encoding->type, encoding->config, encoding->config1, encoding->config2,
              encoding->exclude_user, encoding->exclude_kernel, wanted.scope}};
    memcpy(key.pmu, encoding->pmu, strnlen(encoding->pmu, sizeof key.pmu));
    struct needed_counter *counter =
        KEYED_ELEMENT(&finder->counters, key, needs->counters, needs->counter_count);
    if (!counter) {
        finder->failed = true;
        return PLAN_NONE;
    }
    if (finder->counters.added)
        *counter = wanted;
    counter->is_general |= wanted.is_general;
    if (wanted.claim < counter->claim)
        counter->claim = wanted.claim;
    return counter - needs->counters;
}

static void add_term(struct finder *finder, struct needed_term term)
{
    term.event = (uint32_t)finder->needs->event_count - 1;
    finder->failed |= ARRAY_PUSH(finder->needs->terms, finder->needs->term_count, term) < 0;
}

static void add_counted_term(struct finder *finder, struct needed_counter counter, uint32_t flags)
{
    uint32_t kind = counter.encoding.flags;
    flags |= (kind & ENCODING_SNAPSHOT ? SOURCE_GAUGE : 0) |
             (kind & ENCODING_ENERGY ? SOURCE_ENERGY : 0) |
             (kind & ENCODING_TOPDOWN ? SOURCE_TOPDOWN : 0) |
             (counter.scope != EVENT_THREAD ? SOURCE_SHARED : 0);
    add_term(finder, (struct needed_term){.counter = need_counter(finder, counter),
                                          .flags = flags,
                                          .scale = counter.encoding.scale});
}

/* ---- Sources ---- */

static void use_usage(struct finder *finder, const struct event *event)
{
    static const enum plan_usage WORDS[] = {
        [EVENT_RUSAGE_CPU_TIME] = PLAN_CPU_TIME,
        [EVENT_RUSAGE_FAULTS] = PLAN_FAULTS,
        [EVENT_RUSAGE_MINOR_FAULTS] = PLAN_MINOR_FAULTS,
        [EVENT_RUSAGE_MAJOR_FAULTS] = PLAN_MAJOR_FAULTS,
        [EVENT_RUSAGE_SWITCHES] = PLAN_SWITCHES,
    };
    bool of_thread = finder->request->subject == PLAN_THREADS;
    latest_event(finder)->from_usage = true;
    latest_event(finder)->is_missing = !of_thread; /* There it is as good as a counter. */
    add_term(finder,
             (struct needed_term){
                 .counter = PLAN_NONE,
                 .usage = WORDS[event->rusage],
                 .flags = of_thread && event->rusage == EVENT_RUSAGE_CPU_TIME ? SOURCE_CPU_TIME : 0,
                 .scale = event->encoding_count ? event->encodings->scale : 1});
}

static void use_zone(struct finder *finder, const struct powercap_zone *zone)
{
    const struct result_machine *machine = finder->request->machine;
    struct needed_counter counter = {.encoding = {.flags = ENCODING_POWERCAP | ENCODING_ENERGY,
                                                  .config = zone->range,
                                                  .scale = JOULES_PER_MICROJOULE},
                                     .scope = EVENT_SOCKET};
    snprintf(counter.encoding.pmu, sizeof counter.encoding.pmu, "%s", zone->name);
    for (size_t i = 0; i < machine->cpu_count; i++) {
        int cpu = machine->cpus[i].id;
        if (machine->cpus[i].socket == zone->socket && cpu < ENCODING_MAX_CPUS) {
            counter.encoding.cpus[cpu / 64] = (uint64_t)1 << cpu % 64;
            add_counted_term(finder, counter, 0);
            return;
        }
    }
}

static void use_powercap(struct finder *finder, const struct event *event)
{
    struct powercap_zone *zones;
    size_t count;
    struct error err;
    if (!finder->request->has_keeper) {
        set_missing(
            finder,
            "without likwid-perfctr, energy needs the kernel's power PMU and the permission to "
            "count on whole CPUs");
        return;
    }
    finder->failed |= powercap_list(&zones, &count, &err) < 0;
    for (size_t i = 0; zones && i < count; i++)
        if (strcmp(zones[i].domain, event->powercap) == 0)
            use_zone(finder, &zones[i]);
    free(zones);
}

/*
 * A thread's CPU time is how long any of its counters was enabled. On a whole CPU the kernel's
 * task-clock counts idle time too, so there it comes from /proc/stat.
 */
static void use_cpu_time(struct finder *finder, const struct event_encoding *clock)
{
    struct needed_term term = {.counter = PLAN_NONE, .usage = PLAN_CPU_TIME, .scale = clock->scale};
    if (finder->request->subject == PLAN_THREADS) {
        term.counter = PLAN_ANY_BUNDLE;
        term.flags = SOURCE_CPU_TIME;
        finder->clock = clock;
    }
    add_term(finder, term);
}

static void use_counters(struct finder *finder, const struct event *event,
                         const struct counter_choice *choice)
{
    struct needed_counter counter = {.scope = event->scope, .is_general = event->is_general};
    if (latest_event(finder)->is_side)
        counter.claim = choice->encodings == &event->alternative ? CLAIM_STAND_IN : CLAIM_SIDE;
    uint32_t flags = 0;
    for (size_t i = 1; i < choice->encoding_count && event->scope == EVENT_THREAD; i++)
        if (strcmp(choice->encodings[i].pmu, choice->encodings[0].pmu) != 0)
            flags = SOURCE_TAKES_TURNS;
    for (size_t i = 0; i < event->companion_count; i++)
        need_counter(finder, (struct needed_counter){event->companions[i], event->scope});
    for (size_t i = 0; i < choice->encoding_count; i++) {
        counter.encoding = choice->encodings[i];
        add_counted_term(finder, counter, flags);
    }
}

/* In a thread an alternative comes first: unlike the msr PMU, it is read without a system call. */
static struct counter_choice choose(const struct event *event, enum plan_subject subject)
{
    if (subject == PLAN_THREADS && event->has_alternative &&
        counter_probe(&event->alternative, &COUNTER_THIS_THREAD) == 0)
        return (struct counter_choice){COUNTER_PERF, &event->alternative, 1};
    return counter_choose(event, subject == PLAN_CPUS);
}

static void find_source(struct finder *finder, const struct event *event)
{
    const struct plan_request *request = finder->request;
    if (event->status == EVENT_PLACEHOLDER)
        return;
    snprintf(latest_event(finder)->reason, COUNTER_FAILURE_SIZE,
             "some of the CPUs have no such counter");
    struct counter_choice choice = choose(event, request->subject);
    bool is_clock = event->scope == EVENT_THREAD && choice.encoding_count > 0 &&
                    encoding_is_task_clock(choice.encodings);
    if (is_clock && (request->subject == PLAN_CPUS ||
                     (request->subject == PLAN_THREADS && choice.source == COUNTER_PERF))) {
        use_cpu_time(finder, choice.encodings);
    } else if (choice.source == COUNTER_PERF) {
        use_counters(finder, event, &choice);
    } else if (choice.source == COUNTER_POWERCAP) {
        use_powercap(finder, event);
    } else {
        set_missing(finder, choice.reason);
        if (request->has_usage && event->rusage != EVENT_RUSAGE_NONE)
            use_usage(finder, event);
    }
}

/* ---- Groups ---- */

/* Whether the group is about it, as it is not about CPU time or energy beside its other events. */
static bool is_subject(const struct event *event)
{
    return !event->is_general && !event->is_implied && event->encoding_count > 0 &&
           event->encodings->type != PERF_TYPE_SOFTWARE &&
           !(event->encodings->flags & ENCODING_ENERGY);
}

static bool uses_subject(const struct event_set *set, const struct formula *formula)
{
    for (size_t i = 0; i < set->event_count; i++)
        if (is_subject(&set->events[i]) && formula_uses_counter(formula, i))
            return true;
    return false;
}

/* A general event is a side figure in a group about other events, unless it is related to those. */
static void find_side_figures(const struct event_set *set, struct formula *const *formulas,
                              bool *is_side)
{
    bool has_subject = false;
    for (size_t i = 0; i < set->event_count; i++)
        has_subject |= is_subject(&set->events[i]);
    for (size_t i = 0; i < set->event_count; i++)
        is_side[i] = has_subject && (set->events[i].is_implied ||
                                     (set->events[i].is_general && set->metric_count > 0));
    for (size_t metric = 0; metric < set->metric_count; metric++)
        for (size_t i = uses_subject(set, formulas[metric]) ? set->event_count : 0; i-- > 0;)
            is_side[i] &= !formula_uses_counter(formulas[metric], i);
}

/* Ties the counters of the terms from `first` on; with a formula, only those that it uses. */
static void add_tie(struct finder *finder, enum tie_kind kind, size_t first,
                    const struct formula *formula, size_t first_event)
{
    struct needs *needs = finder->needs;
    struct tie tie = {kind};
    for (size_t i = first; i < needs->term_count && !finder->failed; i++) {
        const struct needed_term *term = &needs->terms[i];
        if (term->counter < 0 ||
            (formula && !formula_uses_counter(formula, term->event - first_event)))
            continue;
        finder->failed |= ARRAY_PUSH(tie.counters, tie.count, (size_t)term->counter) < 0;
    }
    if (tie.count > 1 && ARRAY_PUSH(needs->ties, needs->tie_count, tie) == 0)
        return;
    finder->failed |= tie.count > 1;
    free(tie.counters);
}

static void add_group(struct finder *finder, const struct event_set *set,
                      struct formula *const *formulas)
{
    struct needs *needs = finder->needs;
    size_t first_event = needs->event_count, first_term = needs->term_count;
    bool is_side[EVENT_SET_MAX_EVENTS];
    find_side_figures(set, formulas, is_side);
    for (size_t i = 0; i < set->event_count; i++) {
        size_t term = needs->term_count;
        if (!ARRAY_APPEND(needs->events, needs->event_count)) {
            finder->failed = true;
            return;
        }
        latest_event(finder)->is_side = is_side[i];
        latest_event(finder)->whole =
            set->events[i].share_of ? set->events[i].share_of - ROW_EVENTS : PLAN_NONE;
        find_source(finder, &set->events[i]);
        add_tie(finder, TIE_EVENT, term, NULL, 0);
    }
    for (size_t i = 0; i < set->metric_count; i++)
        add_tie(finder, formula_divides_by_counter(formulas[i]) ? TIE_RATIO : TIE_FORMULA,
                first_term, formulas[i], first_event);
    add_tie(finder, TIE_GROUP, first_term, NULL, 0);
}

static int compile_and_add(struct finder *finder, const struct event_set *set, struct error *err)
{
    struct formula *formulas[EVENT_SET_MAX_METRICS];
    size_t count = 0;
    while (count < set->metric_count &&
           (formulas[count] = metrics_compile(set, set->metrics[count].formula, err)))
        count++;
    if (count == set->metric_count)
        add_group(finder, set, formulas);
    for (size_t i = 0; i < count; i++)
        formula_free(formulas[i]);
    return count == set->metric_count ? 0 : -1;
}

/* The clock is opened only for a thread that may have no other counter. */
static bool has_counter_everywhere(const struct needs *needs, const struct plan_request *request)
{
    for (size_t cpu = 0; cpu < request->cpu_count; cpu++) {
        bool served = false;
        for (size_t i = 0; i < needs->counter_count && !served; i++)
            served = needs->counters[i].scope == EVENT_THREAD &&
                     encoding_has_cpu(&needs->counters[i].encoding, request->cpus[cpu]);
        if (!served)
            return false;
    }
    return true;
}

int needs_find(struct needs *needs, const struct plan_request *request, struct error *err)
{
    struct finder finder = {needs, request};
    int status = 0;
    for (size_t i = 0; i < request->set_count && status == 0 && !finder.failed; i++)
        status = compile_and_add(&finder, request->sets[i], err);
    if (finder.clock && !has_counter_everywhere(needs, request))
        need_counter(&finder, (struct needed_counter){*finder.clock, EVENT_THREAD});
    keyset_clear(&finder.counters);
    return status == 0 && finder.failed ? error_no_memory(err) : status;
}

void needs_clear(struct needs *needs)
{
    for (size_t i = 0; i < needs->tie_count; i++)
        free(needs->ties[i].counters);
    free(needs->ties);
    free(needs->events);
    free(needs->counters);
    free(needs->terms);
    *needs = (struct needs){0};
}
