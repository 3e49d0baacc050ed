/* The counts of a set as values, and the reasons for those that are absent. */
#include "perfctr/whole/set.h"
#include "perfctr/whole/set_state.h"
#include "result/reading/values.h"

#include <errno.h>
#include <stdlib.h>

static int compare_events(const void *event, const void *source)
{
    uint32_t wanted = *(const uint32_t *)event,
             found = ((const struct count_source *)source)->event;
    return (wanted > found) - (wanted < found);
}

/* The event's sources in the column. */
static struct reading_totals totals_of(const struct counter_column *column,
                                       enum counter_period period, uint32_t event)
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
static const struct held_unit *unit_of(const struct counter_set *set,
                                       const struct counter_column *column,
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
    const struct counter_column *own = &set->columns[column];
    if (plan_event(set->plan, event)->from_usage &&
        !(set->has_usage && (period == COUNTER_TOTAL || set->site.watched) && column == 0))
        return (struct count){COUNT_NO_SOURCE};
    struct reading_totals totals = totals_of(own, period, (uint32_t)event);
    const struct held_unit *held = unit_of(set, own, &totals);
    if (held) {
        totals = totals_of(held->column, period, (uint32_t)event);
        totals.error = period == COUNTER_LAST ? held->last_failure : held->reader.lost;
    }
    /* An interval may fall a little short of what was asked for. */
    totals.seconds_per_pass = set->seconds[period] * (period == COUNTER_LAST ? 1.1 : 1);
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
    return (set->site.whole_life || set->site.watched) && set->plan->usage_word &&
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
