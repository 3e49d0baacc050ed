#include "perfctr/whole/set.h"

#include "base/clock.h"
#include "perfctr/plan/planner.h"
#include "perfctr/units/keeper.h"
#include "perfctr/units/stretch.h"
#include "perfctr/whole/lanes.h"
#include "perfctr/whole/usage.h"
#include "result/reading/values.h"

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

struct held_unit {
    struct unit_reader reader; /* without a unit if it could not be opened */
    struct stretch *stretch;
    struct column *column; /* its first */
    uint32_t word;         /* there */
    int last_failure;      /* of reading it at the end of the last interval */
};

struct counter_set {
    const struct event_set **groups;
    size_t group_count;
    struct counter_site site;
    struct result *result;
    struct counter_plan *plan;
    struct column *columns;
    struct lanes lanes;
    struct unit_keeper *keeper;
    struct held_unit *units; /* parallel to the plan's */
    uint64_t *busy;          /* on whole CPUs: for each column its latest reading, and then room */
    bool has_run, has_usage, never_started;
    double interval_start, next_poll; /* on the monotonic clock */
    double seconds[COUNTER_TOTAL + 1];
};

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
    return counter_plan_make(&(struct plan_request){.sets = set->groups,
                                                    .set_count = set->group_count,
                                                    .number = site->number,
                                                    .subject = site->pid == COUNTER_EVERYTHING
                                                                   ? PLAN_CPUS
                                                                   : PLAN_PROCESS,
                                                    .machine = site->machine,
                                                    .cpus = site->cpus,
                                                    .cpu_count = site->cpu_count,
                                                    .pools_units = site->pooled,
                                                    .has_usage = site->whole_life,
                                                    .has_keeper = true},
                             err);
}

static bool make_column(struct counter_set *set, size_t number)
{
    struct column *column = &set->columns[number];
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
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    int next = eventfd(0, EFD_CLOEXEC);
    if (next >= 0)
        close(next);
    rlim_t needed = (next < 0 ? limit.rlim_cur : (rlim_t)next) + SPARE_DESCRIPTORS +
                    lanes_descriptor_count(&set->lanes) + DESCRIPTORS_TO_SHARE * unit_count(set);
    for (size_t i = set->plan->own_bundles; i < plan_count(set->plan, PLAN_BUNDLES); i++)
        needed += plan_bundle(set->plan, i)->counters.count;
    if (needed < limit.rlim_cur || plan_count(set->plan, PLAN_BUNDLES) == 0)
        return 0;
    rlim_t allowed = needed < limit.rlim_max ? limit.rlim_max : 2 * needed; /* root may do that */
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){allowed, allowed}) == 0)
        return 0;
    error_format(err, 0,
                 "the events on %zu CPUs need more than the %llu open files that are allowed; "
                 "measure fewer, or have the hard limit (ulimit -Hn) raised",
                 set->site.cpu_count, (unsigned long long)limit.rlim_max);
    err->code = EMFILE;
    return -1;
}

/* Ranks that start at once may each make the one stretch, before they agree on whose stands. */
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
        if (!failure && (held->stretch = stretch_find(unit, 0, 0)))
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
        (void)error_no_memory(err);
        free(set);
        return NULL;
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
        struct column *column = &set->columns[i];
        if (failure)
            place_fail_sources(column->sources, column->source_count, word, 1, failure);
        column->pending[word] += counts ? set->busy[count + i] - set->busy[i] : 0;
        set->busy[i] = set->busy[count + i];
    }
}

void counter_set_start(struct counter_set *set)
{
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
        held->last_failure = leaves ? 0 : stretch_take(held->stretch, &held->reader, words);
        if (leaves)
            stretch_leave(held->stretch, &held->reader, words);
        held->last_failure = held->reader.lost ? held->reader.lost : held->last_failure;
        held->reader.lost = held->reader.lost ? held->reader.lost : lost_before;
    }
}

static void close_interval(struct column *column)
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
    set->has_usage = set->site.whole_life && set->plan->usage_word;
    if (set->has_usage)
        usage_of_process(set->columns->total + set->plan->usage_word, usage);
}

/* ---- Values ---- */

static int compare_events(const void *event, const void *source)
{
    uint32_t wanted = *(const uint32_t *)event,
             found = ((const struct count_source *)source)->event;
    return (wanted > found) - (wanted < found);
}

/* The event's sources in the column. */
static struct reading_totals totals_of(const struct column *column, enum counter_period period,
                                       uint32_t event)
{
    const struct count_source *first = bsearch(&event, column->sources, column->source_count,
                                               sizeof *column->sources, compare_events);
    const struct count_source *end = first;
    while (first && first > column->sources && first[-1].event == event)
        first--;
    while (end && end < column->sources + column->source_count && end->event == event)
        end++;
    return (struct reading_totals){.sources = first,
                                   .source_count = first ? (size_t)(end - first) : 0,
                                   .words = period == COUNTER_LAST ? column->last : column->total,
                                   .width = column->place.width,
                                   .seconds = INFINITY};
}

/* NULL for an event that is not counted in a unit. */
static const struct held_unit *unit_of(const struct counter_set *set, const struct column *column,
                                       const struct reading_totals *totals)
{
    for (size_t i = column->place.unit_count; totals->source_count > 0 && i-- > 0;)
        if (totals->sources->count_word >= column->place.units[i].word)
            return &set->units[column->place.units[i].number];
    return NULL;
}

struct count counter_set_count(const struct counter_set *set, enum counter_period period,
                               size_t event, size_t column)
{
    const struct column *own = &set->columns[column];
    if (plan_event(set->plan, event)->from_usage &&
        !(set->has_usage && period == COUNTER_TOTAL && column == 0))
        return (struct count){COUNT_NO_SOURCE};
    struct reading_totals totals = totals_of(own, period, (uint32_t)event);
    const struct held_unit *held = unit_of(set, own, &totals);
    if (held) {
        totals = totals_of(held->column, period, (uint32_t)event);
        totals.error = period == COUNTER_LAST ? held->last_failure : held->reader.lost;
    }
    totals.seconds_per_pass = period == COUNTER_LAST ? INFINITY : set->seconds[COUNTER_TOTAL];
    struct count count = count_of_event(&totals, (uint32_t)event);
    if (count.verdict == COUNT_ELSEWHERE && !set->site.job)
        count.verdict = COUNT_TOO_BRIEF;
    else if (count.verdict == COUNT_MEASURED && held && held->column != own)
        count.verdict = COUNT_ELSEWHERE;
    return count;
}

static struct value value_of(const struct counter_set *set, enum counter_period period,
                             size_t event, size_t column)
{
    struct count count = counter_set_count(set, period, event, column);
    const struct plan_event *planned = plan_event(set->plan, event);
    char reason[COUNTER_FAILURE_SIZE];
    const char *why = NULL;
    bool is_open = count.verdict != COUNT_NO_SOURCE && count.verdict != COUNT_FAILED &&
                   count.verdict != COUNT_GAVE_WAY;
    if (count.verdict == COUNT_FAILED && count.error != EBADF && count.error != ENODATA) {
        bool whole_cpu = count.flags & SOURCE_SHARED || set->site.pid == COUNTER_EVERYTHING;
        counter_failure_text(reason, count.error,
                             whole_cpu ? COUNTER_ACCESS_CPUS : COUNTER_ACCESS_USER);
        why = reason;
    } else if (is_open && !set->has_run) {
        why = "the run ended before the group had its turn; shorten the period, or leave it out";
    } else if (is_open && set->never_started && !(count.flags & SOURCE_SHARED) &&
               !planned->from_usage) {
        why = "the kernel removes the counters from a program that is set-user-ID, has "
              "capabilities or cannot be read";
    }
    struct value value = value_of_count(count, planned->reason, set->result);
    if (why)
        value = (struct value){.unit = value.unit, .reason = result_reason(set->result, why)};
    return value;
}

void counter_set_row(const struct counter_set *set, enum counter_period period, size_t group,
                     size_t column, struct value *row)
{
    size_t first = 0;
    for (size_t i = 0; i < group; i++)
        first += set->groups[i]->event_count;
    row[ROW_TIME] = set->has_run ? value_measured(set->seconds[period]) : value_absent(0);
    for (size_t i = 0; i < set->groups[group]->event_count; i++)
        row[ROW_EVENTS + i] = value_of(set, period, first + i, column);
}

bool counter_set_is_usage_only(const struct counter_set *set)
{
    return set->site.whole_life && set->plan->usage_word &&
           plan_count(set->plan, PLAN_BUNDLES) == 0;
}

bool counter_set_has_strayed(const struct counter_set *set)
{
    return lanes_have_strayed(&set->lanes);
}

uint32_t counter_set_gap(const struct counter_set *set, size_t event, bool ended)
{
    if (plan_event(set->plan, event)->from_usage)
        return result_reason(set->result, plan_event(set->plan, event)->reason);
    for (size_t column = 0; column < site_column_count(&set->site); column++) {
        enum count_verdict verdict = counter_set_count(set, COUNTER_TOTAL, event, column).verdict;
        if (!ended && verdict != COUNT_NO_SOURCE && verdict != COUNT_FAILED &&
            verdict != COUNT_GAVE_WAY)
            continue;
        struct value value = value_of(set, COUNTER_TOTAL, event, column);
        if (value.state == VALUE_ABSENT)
            return value.reason;
    }
    return 0;
}

void counter_set_add_gaps(const struct counter_set *set, bool ended, struct gaps *gaps)
{
    for (size_t group = 0, event = 0; group < set->group_count; group++) {
        for (size_t i = 0; i < set->groups[group]->event_count; i++, event++) {
            uint32_t reason = counter_set_gap(set, event, ended);
            if (reason)
                gaps_add(gaps, result_string(set->result, (int32_t)reason), set->groups[group], i,
                         plan_event(set->plan, event));
        }
    }
}
