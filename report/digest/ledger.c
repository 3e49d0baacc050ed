#include "report/digest/ledger.h"

#include "base/array.h"
#include "result/metrics.h"

#include <stdlib.h>
#include <string.h>

size_t ledger_width(const struct result_group *group)
{
    return LEDGER_EVENTS + group->event_count + group->metric_count;
}

const char *ledger_column_name(const struct result_group *group, size_t column)
{
    static const char *const fixed[] = {"Calls", "Untimed calls", "Time [s]"};
    if (column < LEDGER_EVENTS)
        return fixed[column];
    column -= LEDGER_EVENTS;
    return column < group->event_count ? group->events[column].name
                                       : group->metrics[column - group->event_count].name;
}

static bool make_room(struct ledger_lines *lines, size_t count, size_t width)
{
    *lines = (struct ledger_lines){.width = width};
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        lines->values[scope] = calloc(count * width + 1, sizeof(struct value));
    return lines->values[INCLUSIVE] && lines->values[EXCLUSIVE];
}

/* `columns` has the rank of each line. */
static int add_metrics(const struct ledger *ledger, const struct ledger_lines *lines,
                       const struct result *result, struct metric_input *columns, struct error *err)
{
    size_t count = ledger->group->metric_count;
    if (!count)
        return 0;
    SCOPED_FREE struct value *metrics = array_new(lines->count * count, sizeof *metrics);
    int status = metrics ? 0 : error_no_memory(err);
    for (int scope = 0; status == 0 && scope < SCOPE_COUNT; scope++) {
        for (size_t i = 0; i < lines->count; i++)
            columns[i].values = ledger_value(lines, scope, i, LEDGER_TIME);
        status = metrics_evaluate(result, (int32_t)(ledger->group - result->groups), columns,
                                  lines->count, metrics, err);
        for (size_t i = 0; i < lines->count; i++)
            memcpy(ledger_value(lines, scope, i, ledger->first_metric), &metrics[i * count],
                   count * sizeof *metrics);
    }
    return status;
}

static void unpack_places(struct ledger *ledger, const struct entry *entry)
{
    struct ledger_lines *lines = &ledger->places;
    for (size_t i = 0; i < entry->count; i++) {
        struct total total = {.inclusive = ledger_value(lines, INCLUSIVE, i, LEDGER_TIME),
                              .exclusive = ledger_value(lines, EXCLUSIVE, i, LEDGER_TIME)};
        entry_get(entry, i, &total);
        for (int scope = 0; scope < SCOPE_COUNT && !(total.flags & ROW_NO_CALLS); scope++) {
            *ledger_value(lines, scope, i, LEDGER_CALLS) =
                value_measured((long double)total.calls + total.untimed_calls);
            *ledger_value(lines, scope, i, LEDGER_UNTIMED_CALLS) =
                value_measured(total.untimed_calls);
        }
    }
    lines->count = entry->count;
}

static void add_to_run(const struct ledger *ledger, size_t run, size_t place, bool first)
{
    size_t count = ledger->first_metric - LEDGER_TIME;
    bool run_is_blank =
        values_are_blank(ledger_value(&ledger->runs, INCLUSIVE, run, LEDGER_TIME), count);
    bool place_is_blank =
        values_are_blank(ledger_value(&ledger->places, INCLUSIVE, place, LEDGER_TIME), count);
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        struct value *sum = ledger_value(&ledger->runs, scope, run, 0);
        const struct value *part = ledger_value(&ledger->places, scope, place, 0);
        for (size_t column = 0; column < LEDGER_TIME; column++)
            if (first)
                sum[column] = part[column];
            else
                value_add(&sum[column], part[column]);
        if (run_is_blank)
            memcpy(sum + LEDGER_TIME, part + LEDGER_TIME, count * sizeof *sum);
        else if (!place_is_blank)
            values_add_beside(sum + LEDGER_TIME, part + LEDGER_TIME, count);
    }
}

/* Takes the rank of each place in `columns`, and leaves there the first rank of each run. */
static int combine_places(struct ledger *ledger, struct metric_input *columns, struct error *err)
{
    SCOPED(keyset_clear) struct keyset repeats = {0};
    for (size_t i = 0; i < ledger->places.count; i++) {
        const struct result_rank *rank = columns[i].rank;
        long run = keyset_add(&repeats, &rank->repeat, sizeof rank->repeat);
        if (run < 0)
            return error_no_memory(err);
        if (repeats.added)
            columns[ledger->runs.count++].rank = rank;
        ledger->run_of_place[i] = (size_t)run;
        add_to_run(ledger, run, i, repeats.added);
    }
    return 0;
}

static void show_events(const struct ledger *ledger, const struct ledger_lines *lines)
{
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        for (size_t i = 0; i < lines->count; i++)
            metrics_show_events(ledger->group, ledger_value(lines, scope, i, LEDGER_TIME));
}

int ledger_fill(struct ledger *ledger, const struct digest *digest, const struct entry *entry,
                struct error *err)
{
    const struct result_group *group = &digest->result->groups[entry->group];
    size_t most_runs = entry->count < digest->repeats.count ? entry->count : digest->repeats.count;
    *ledger = (struct ledger){.group = group, .first_metric = LEDGER_EVENTS + group->event_count};
    SCOPED_FREE struct metric_input *columns = array_new(entry->count, sizeof *columns);
    ledger->run_of_place = array_new(entry->count, sizeof *ledger->run_of_place);
    ledger->peaks = array_new(most_runs, sizeof *ledger->peaks);
    if (!columns || !ledger->run_of_place || !ledger->peaks ||
        !make_room(&ledger->places, entry->count, ledger_width(group)) ||
        !make_room(&ledger->runs, most_runs, ledger_width(group)))
        return error_no_memory(err);
    unpack_places(ledger, entry);
    for (size_t i = 0; i < entry->count; i++)
        columns[i].rank = &digest->ranks[digest->places[entry_place(entry, i)].rank];
    if (add_metrics(ledger, &ledger->places, digest->result, columns, err) < 0 ||
        combine_places(ledger, columns, err) < 0 ||
        add_metrics(ledger, &ledger->runs, digest->result, columns, err) < 0)
        return -1;
    show_events(ledger, &ledger->places);
    show_events(ledger, &ledger->runs);
    return 0;
}

void ledger_clear(struct ledger *ledger)
{
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        free(ledger->places.values[scope]);
        free(ledger->runs.values[scope]);
    }
    free(ledger->run_of_place);
    free(ledger->peaks);
    *ledger = (struct ledger){0};
}

/* statistics_of() also sorts for its quartiles, which would take most of a large report's time. */
struct column_summary ledger_summarize(const struct ledger_lines *lines, enum scope scope,
                                       size_t column)
{
    struct column_summary summary = {.minimum = NAN, .maximum = NAN, .coverage = 1};
    double squares = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const struct value *value = ledger_value(lines, scope, i, column);
        if (value->state == VALUE_ABSENT && value->reason)
            summary.reason = value->reason;
        if (value->state != VALUE_MEASURED)
            continue;
        double number = (double)value->number, distance = number - summary.mean;
        summary.sum += number;
        summary.mean += distance / (double)++summary.count;
        squares += distance * (number - summary.mean);
        if (!(number >= summary.minimum))
            summary.minimum = number;
        if (!(number <= summary.maximum)) {
            summary.maximum = number;
            summary.highest = i;
        }
        if (value->coverage < summary.coverage)
            summary.coverage = value->coverage;
    }
    summary.deviation = summary.count > 1 ? sqrt(squares / (double)(summary.count - 1)) : NAN;
    if (!summary.count)
        summary.sum = summary.mean = NAN;
    return summary;
}

double ledger_peak(const struct ledger *ledger, enum scope scope, size_t column)
{
    double sum = 0, count = 0;
    for (size_t run = 0; run < ledger->runs.count; run++)
        ledger->peaks[run] = NAN;
    for (size_t i = 0; i < ledger->places.count; i++) {
        const struct value *value = ledger_value(&ledger->places, scope, i, column);
        double *peak = &ledger->peaks[ledger->run_of_place[i]];
        if (value->state == VALUE_MEASURED && !(value->number <= *peak))
            *peak = (double)value->number;
    }
    for (size_t run = 0; run < ledger->runs.count; run++)
        if (!isnan(ledger->peaks[run])) {
            sum += ledger->peaks[run];
            count++;
        }
    return count > 0 ? sum / count : NAN;
}
