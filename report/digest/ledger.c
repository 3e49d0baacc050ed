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

static size_t line_size(const struct ledger *ledger)
{
    return SCOPE_COUNT * ledger->width * sizeof *ledger->values;
}

/* Returns its values, which are absent, or NULL. */
static struct value *append(struct ledger *ledger, struct ledger_line line)
{
    size_t count = ledger->count;
    struct value *values = array_append(&ledger->values, &count, line_size(ledger));
    return values && ARRAY_PUSH(ledger->lines, ledger->count, line) == 0 ? values : NULL;
}

int ledger_copy_line(struct ledger *ledger, const struct ledger *from, size_t line)
{
    struct value *values = append(ledger, from->lines[line]);
    if (values)
        memcpy(values, ledger_value(from, INCLUSIVE, line, 0), line_size(ledger));
    return values ? 0 : -1;
}

static int add_total(struct ledger *ledger, struct ledger_line line, const struct total *total,
                     struct error *err)
{
    line.flags = total->flags;
    if (!append(ledger, line))
        return error_no_memory(err);
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        struct value *values = ledger_value(ledger, scope, ledger->count - 1, 0);
        memcpy(&values[LEDGER_TIME], scope == INCLUSIVE ? total->inclusive : total->exclusive,
               (ROW_EVENTS + ledger->group->event_count) * sizeof *values);
        if (total->flags & ROW_NO_CALLS)
            continue;
        values[LEDGER_CALLS] = value_measured((long double)total->calls + total->untimed_calls);
        values[LEDGER_UNTIMED_CALLS] = value_measured(total->untimed_calls);
    }
    return 0;
}

static int add_metrics(const struct ledger *ledger, const struct result *result, struct error *err)
{
    size_t count = ledger->group->metric_count;
    SCOPED_FREE struct value *metrics = array_new(ledger->count * count, sizeof *metrics);
    SCOPED_FREE struct metric_input *columns = array_new(ledger->count, sizeof *columns);
    SCOPED_FREE struct result_rank *ranks = array_new(ledger->count, sizeof *ranks);
    int status = metrics && columns && ranks ? 0 : error_no_memory(err);
    for (int scope = 0; status == 0 && scope < SCOPE_COUNT; scope++) {
        for (size_t i = 0; i < ledger->count; i++) {
            ranks[i].repeat = ledger->lines[i].repeat;
            ranks[i].host = ledger->lines[i].host;
            ranks[i].machine = ledger->lines[i].machine;
            columns[i] =
                (struct metric_input){&ranks[i], ledger_value(ledger, scope, i, LEDGER_TIME)};
        }
        status = metrics_evaluate(result, (int32_t)(ledger->group - result->groups), columns,
                                  ledger->count, metrics, err);
        for (size_t i = 0; i < ledger->count; i++)
            memcpy(ledger_value(ledger, scope, i, ledger_first_metric(ledger)), &metrics[i * count],
                   count * sizeof *metrics);
    }
    return status;
}

/* After the last line. */
static int derive(const struct ledger *ledger, const struct result *result, struct error *err)
{
    if (ledger->group->metric_count && add_metrics(ledger, result, err) < 0)
        return -1;
    for (size_t i = 0; i < ledger->count; i++)
        for (int scope = 0; scope < SCOPE_COUNT; scope++)
            metrics_show_events(ledger->group, ledger_value(ledger, scope, i, LEDGER_TIME));
    return 0;
}

int ledger_fill_runs(struct ledger *ledger, const struct digest *digest, size_t row,
                     struct error *err)
{
    const struct summary_row *from = &digest->summary.rows[row];
    SCOPED_FREE struct value *values = array_new(SCOPE_COUNT * ledger->width, sizeof *values);
    if (!values)
        return error_no_memory(err);
    for (size_t run = 0; run < from->run_count; run++) {
        const struct summary_origin *origin = &from->runs[run].origin;
        struct total total = summary_total(&digest->summary, from, run, values);
        if (add_total(ledger,
                      (struct ledger_line){.repeat = origin->repeat, .machine = origin->machine},
                      &total, err) < 0)
            return -1;
    }
    return derive(ledger, digest->result, err);
}

struct statistics ledger_statistics(const struct ledger *ledger, enum scope scope, size_t column,
                                    long double *room)
{
    return statistics_of(ledger_value(ledger, scope, 0, column), ledger->count,
                         SCOPE_COUNT * ledger->width, room);
}

/* A formula may need a count that another place of the same host holds. */
static bool may_part_before(const struct ledger *ledger, const struct ledger_line *next)
{
    enum { USUAL_LINES = 2048 };
    if (ledger->count < USUAL_LINES)
        return false;
    const struct ledger_line *last = &ledger->lines[ledger->count - 1];
    for (size_t i = 0; i < ledger->group->event_count; i++)
        if (ledger->group->events[i].shared)
            return last->host != next->host || last->repeat != next->repeat;
    return true;
}

int ledger_visit_places(const struct digest *digest, size_t row, ledger_visitor *visit,
                        void *context, struct error *err)
{
    SCOPED(ledger_clear) struct ledger ledger = ledger_new(digest, row);
    SCOPED(cell_reader_clear) struct cell_reader reader = digest_row_cells(digest, row);
    SCOPED_FREE struct value *values = array_new(SCOPE_COUNT * ledger.width, sizeof *values);
    struct section_cell cell;
    int status = values ? 1 : error_no_memory(err);
    while (status > 0 && (status = cell_reader_next(&reader, &cell, values, err)) > 0) {
        const struct lineup_rank *rank = lineup_rank_of(&digest->lineup, cell.column);
        struct ledger_line line = {cell.column, rank->repeat, rank->host, rank->machine};
        if (may_part_before(&ledger, &line)) {
            if (derive(&ledger, digest->result, err) < 0 || visit(&ledger, context, err) < 0)
                return -1;
            ledger.count = 0;
        }
        if (add_total(&ledger, line, &cell.total, err) < 0)
            return -1;
    }
    return status < 0 || derive(&ledger, digest->result, err) < 0 ? -1
                                                                  : visit(&ledger, context, err);
}

void ledger_clear(struct ledger *ledger)
{
    free(ledger->lines);
    free(ledger->values);
    *ledger = (struct ledger){0};
}
