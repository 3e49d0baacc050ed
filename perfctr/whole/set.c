#include "perfctr/whole/set.h"

#include "base/clock.h"
#include "base/descriptors.h"
#include "perfctr/plan/planner.h"
#include "perfctr/whole/set_state.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* Top-down shares have 8 bits, and grow coarse unless a read resets them. */
#define TOPDOWN_POLL_SECONDS 0.02

/* On a large machine a poll is slow, and the next waits for this multiple of its time. */
enum { POLL_REST_FACTOR = 50 };

/* Left free for the files that are read and written during a run; what passing a unit on takes. */
enum { SPARE_DESCRIPTORS = 8, DESCRIPTORS_TO_SHARE = 2 };

static size_t unit_count(const struct counter_set *set)
{
    return plan_count(set->plan, PLAN_UNITS);
}

static void fail_unit(const struct held_unit *held, const struct plan_unit *unit, int failure)
{
    place_fail_sources(held->column->sources, held->column->source_count, held->word, unit->width,
                       failure);
}

/* ---- Opening ---- */

static struct counter_plan *make_plan(const struct counter_set *set, struct error *err)
{
    const struct counter_site *site = &set->site;
    struct plan_request request = {.sets = set->groups,
                                   .set_count = set->group_count,
                                   .number = site->number,
                                   .subject =
                                       site->pid == COUNTER_EVERYTHING ? PLAN_CPUS : PLAN_PROCESS,
                                   .machine = site->machine,
                                   .cpus = site->cpus,
                                   .cpu_count = site->cpu_count,
                                   .pools_units = site->pooled,
                                   .has_usage = site->whole_life || site->watched,
                                   .has_keeper = true};
    return counter_plan_make(&request, err);
}

static bool make_column(struct counter_set *set, size_t number)
{
    struct counter_column *column = &set->columns[number];
    int cpu = set->site.cpus[number];
    column->place = plan_place(set->plan, set->site.pooled ? PLAN_NONE : cpu, cpu);
    column->source_count = place_sources(set->plan, &column->place, NULL);
    column->sources = calloc(column->source_count + 1, sizeof *column->sources);
    column->pending = calloc(3 * (size_t)column->place.width, sizeof *column->pending);
    if (!column->sources || !column->pending)
        return false;
    place_sources(set->plan, &column->place, column->sources);
    column->last = column->pending + column->place.width;
    column->total = column->last + column->place.width;
    for (size_t i = 0; i < column->place.unit_count; i++) {
        struct place_unit unit = column->place.units[i];
        if (!set->units[unit.number].column)
            set->units[unit.number] = (struct held_unit){.column = column, .word = unit.word};
    }
    return true;
}

static int make_columns(struct counter_set *set, struct error *err)
{
    size_t count = site_column_count(&set->site);
    bool has_busy = set->site.pid == COUNTER_EVERYTHING && set->plan->usage_word;
    set->columns = calloc(count, sizeof *set->columns);
    set->units = calloc(unit_count(set) + 1, sizeof *set->units);
    set->busy = has_busy ? calloc(2 * count, sizeof *set->busy) : NULL;
    set->keeper = unit_keeper_new(set->site.job);
    bool ready = set->columns && set->units && set->keeper && (set->busy || !has_busy);
    for (size_t i = 0; i < count && ready; i++)
        ready = make_column(set, i);
    set->lanes = (struct lanes){set->plan, &set->site, set->columns};
    return ready ? lanes_prepare(&set->lanes, err) : error_no_memory(err);
}

/* Descriptors are handed out from the lowest, so the next one tells how many are in use. */
static int make_room(const struct counter_set *set, struct error *err)
{
    rlim_t limit = descriptors_limit();
    int next = eventfd(0, EFD_CLOEXEC);
    if (next >= 0)
        close(next);
    rlim_t needed = (next < 0 ? limit : (rlim_t)next) + SPARE_DESCRIPTORS +
                    lanes_descriptor_count(&set->lanes) + DESCRIPTORS_TO_SHARE * unit_count(set);
    for (size_t i = set->plan->own_bundles; i < plan_count(set->plan, PLAN_BUNDLES); i++)
        needed += plan_bundle(set->plan, i)->counters.count;
    if (needed < limit || plan_count(set->plan, PLAN_BUNDLES) == 0)
        return 0;
    limit = descriptors_raise_limit(needed);
    if (needed < limit)
        return 0;
    error_format(err, 0,
                 "the events on %zu CPUs need more than the %llu open files that are allowed; "
                 "measure fewer, or have the hard limit (ulimit -Hn) raised",
                 set->site.cpu_count, (unsigned long long)limit);
    err->code = EMFILE;
    return -1;
}

/* One stretch is used. But ranks that start together may each make one, and only one is kept. */
static void open_units(struct counter_set *set)
{
    uint32_t capacity = set->site.job ? ENCODING_MAX_CPUS : 1;
    for (uint32_t i = 0; i < unit_count(set); i++) {
        struct held_unit *held = &set->units[i];
        struct unit *unit;
        held->reader.words = calloc(2 * (size_t)plan_unit(set->plan, i)->width, sizeof(uint64_t));
        int failure = held->reader.words
                          ? unit_keeper_open(set->keeper, set->plan, i, capacity, &unit)
                          : ENOMEM;
        if (!failure && (held->stretch = stretch_find(unit, 0, set->site.rank)))
            held->reader.unit = unit;
        else
            fail_unit(held, plan_unit(set->plan, i), failure ? failure : ENOSPC);
    }
}

struct counter_set *counter_set_open(const struct event_set *const *groups, size_t group_count,
                                     const struct counter_site *site, struct result *result,
                                     struct error *err)
{
    struct counter_set *set = calloc(1, sizeof *set);
    if (set)
        *set = (struct counter_set){calloc(group_count, sizeof(struct event_set *)), group_count,
                                    *site, result};
    if (!set || !set->groups) {
        free(set);
        return error_null(err, "out of memory");
    }
    memcpy(set->groups, groups, group_count * sizeof(struct event_set *));
    if (!(set->plan = make_plan(set, err)) || make_columns(set, err) < 0 ||
        make_room(set, err) < 0 || lanes_open(&set->lanes, err) < 0) {
        counter_set_close(set);
        return NULL;
    }
    open_units(set);
    return set;
}

struct counter_set *counter_set_open_one(const struct event_set *group,
                                         const struct counter_site *site, struct result *result,
                                         struct error *err)
{
    return counter_set_open(&group, 1, site, result, err);
}

void counter_set_close(struct counter_set *set)
{
    if (!set)
        return;
    lanes_close(&set->lanes);
    unit_keeper_free(set->keeper);
    for (size_t i = 0; set->units && i < unit_count(set); i++)
        free(set->units[i].reader.words);
    for (size_t i = 0; set->columns && i < site_column_count(&set->site); i++) {
        free(set->columns[i].sources);
        free(set->columns[i].pending);
    }
    free(set->columns);
    free(set->units);
    free(set->busy);
    usage_watch_clear(&set->watch);
    free(set->plan);
    free(set->groups);
    free(set);
}

/* ---- Counting ---- */

static void collect_busy(struct counter_set *set, bool counts)
{
    size_t count = set->site.cpu_count;
    uint32_t word = set->plan->usage_word + PLAN_CPU_TIME;
    int failure = set->busy ? usage_of_cpus(set->busy + count, &set->site) : 0;
    for (size_t i = 0; set->busy && i < count; i++) {
        struct counter_column *column = &set->columns[i];
        if (failure)
            place_fail_sources(column->sources, column->source_count, word, 1, failure);
        column->pending[word] += counts ? set->busy[count + i] - set->busy[i] : 0;
        set->busy[i] = set->busy[count + i];
    }
}

static void collect_usage(struct counter_set *set, bool counts)
{
    uint64_t ignored[PLAN_USAGE_COUNT] = {0};
    if (set->site.watched && set->plan->usage_word)
        set->has_usage =
            usage_watch_add(&set->watch, set->site.watched,
                            counts ? set->columns->pending + set->plan->usage_word : ignored);
}

void counter_set_start(struct counter_set *set)
{
    collect_usage(set, false);
    collect_busy(set, false);
    for (struct held_unit *held = set->units; held < set->units + unit_count(set); held++)
        if (held->reader.unit)
            stretch_enter(held->stretch, &held->reader);
    lanes_enable(&set->lanes, true);
    set->interval_start = clock_seconds();
}

static void collect_units(struct counter_set *set, bool leaves)
{
    for (struct held_unit *held = set->units; held < set->units + unit_count(set); held++) {
        if (!held->reader.unit)
            continue;
        uint64_t *words = held->column->pending + held->word;
        int lost_before = held->reader.lost;
        held->reader.lost = 0;
        held->reader.fresh_until = 0;
        bool takes = !leaves && stretch_is_led_by(held->stretch, set->site.rank);
        held->last_failure = takes ? stretch_take(held->stretch, &held->reader, words) : 0;
        if (leaves)
            stretch_leave(held->stretch, &held->reader, words);
        held->last_failure = held->reader.lost ? held->reader.lost : held->last_failure;
        held->reader.lost = held->reader.lost ? held->reader.lost : lost_before;
    }
}

static void close_interval(struct counter_column *column)
{
    for (size_t i = 0; i < column->place.width; i++) {
        column->total[i] += column->last[i] = column->pending[i];
        column->pending[i] = 0;
    }
    for (const struct count_source *source = column->sources;
         source < column->sources + column->source_count; source++) {
        if (source->flags & SOURCE_GAUGE)
            column->total[source->count_word] = column->last[source->count_word];
        /* The intervals follow one another, so the rounding at their ends cancels out. */
        if (source->flags & SOURCE_TOPDOWN && source->times_word)
            column->total[source->times_word - BLOCK_ENABLED + BLOCK_EXTRA] = column->blur;
    }
}

static void end_interval(struct counter_set *set, bool stops)
{
    double now = clock_seconds();
    collect_units(set, stops);
    collect_busy(set, true);
    collect_usage(set, true);
    lanes_collect(&set->lanes);
    set->seconds[COUNTER_TOTAL] += set->seconds[COUNTER_LAST] = now - set->interval_start;
    set->interval_start = now;
    set->has_run = true;
    for (size_t i = 0; i < site_column_count(&set->site); i++)
        close_interval(&set->columns[i]);
}

void counter_set_read(struct counter_set *set)
{
    end_interval(set, false);
}

void counter_set_stop(struct counter_set *set)
{
    if (lanes_can_reset_topdown(&set->lanes))
        lanes_collect(&set->lanes);
    lanes_enable(&set->lanes, false);
    end_interval(set, true);
}

double counter_set_poll_period(const struct counter_set *set)
{
    return lanes_can_reset_topdown(&set->lanes) ? TOPDOWN_POLL_SECONDS : INFINITY;
}

void counter_set_poll(struct counter_set *set)
{
    double now = clock_seconds();
    if (now < set->next_poll || now - set->interval_start < counter_set_poll_period(set) / 2)
        return;
    uint64_t before = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    lanes_collect(&set->lanes);
    double taken = (double)(clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - before);
    set->next_poll = now + POLL_REST_FACTOR * taken / NANOSECONDS_PER_SECOND;
}

void counter_set_finish(struct counter_set *set, const struct rusage *usage)
{
    set->never_started = lanes_never_started(&set->lanes);
    if (!set->site.whole_life || !set->plan->usage_word)
        return;
    set->has_usage = true;
    usage_of_process(set->columns->total + set->plan->usage_word, usage);
}
