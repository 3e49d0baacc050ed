#include "result/metrics.h"

#include "base/array.h"
#include "formula/formula.h"

#include <stdlib.h>

struct evaluation {
    const struct result *result;
    const struct result_group *group;
    const struct metric_input *columns;
    struct keyset units;          /* the shared counts that some column holds */
    const struct value **holders; /* by their numbers */
    size_t *used, used_count;     /* the events of the metric at hand */
    long double *counts;
    int32_t machine; /* of `variables` */
    long double variables[FORMULA_VARIABLE_COUNT];
};

struct unit_key {
    int32_t host, repeat, event, unit;
};

static struct unit_key key_of(const struct metric_input *column, size_t event)
{
    return (struct unit_key){column->rank->host, column->rank->repeat, (int32_t)event,
                             column->values[ROW_EVENTS + event].unit};
}

static int find_holders(struct evaluation *evaluation, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct metric_input *column = &evaluation->columns[i];
        for (size_t event = 0; column->values && event < evaluation->group->event_count; event++) {
            const struct value *value = &column->values[ROW_EVENTS + event];
            if (!evaluation->group->events[event].shared || value->state != VALUE_MEASURED)
                continue;
            struct unit_key key = key_of(column, event);
            long number = keyset_add(&evaluation->units, &key, sizeof key);
            if (number < 0)
                return -1;
            evaluation->holders[number] = value;
        }
    }
    return 0;
}

struct value metrics_shown_event(const struct result_group *group, const struct value *row,
                                 size_t event)
{
    struct value value = row[ROW_EVENTS + event];
    if (!group->events[event].share_of || value.state != VALUE_MEASURED)
        return value;
    struct value whole = row[group->events[event].share_of];
    if (whole.state != VALUE_MEASURED || whole.number <= 0)
        return value_absent(whole.reason);
    value.number /= whole.number;
    return value;
}

void metrics_show_events(const struct result_group *group, struct value *row)
{
    for (size_t event = 0; event < group->event_count; event++)
        row[ROW_EVENTS + event] = metrics_shown_event(group, row, event);
}

bool metrics_is_ratio(const struct result *result, int32_t group, size_t metric)
{
    const struct formula *formula = result_formula(result, group, metric);
    for (size_t event = 0; event < result->groups[group].event_count; event++)
        if (result->groups[group].events[event].share_of && formula_uses_counter(formula, event))
            return true;
    return formula_divides_by_counter(formula);
}

/* The event's value as a formula sees it in this column. */
static struct value seen_value(const struct evaluation *evaluation,
                               const struct metric_input *column, size_t event)
{
    if (column->values[ROW_EVENTS + event].state != VALUE_ELSEWHERE)
        return metrics_shown_event(evaluation->group, column->values, event);
    struct unit_key key = key_of(column, event);
    long number = keyset_find(&evaluation->units, &key, sizeof key);
    return number < 0 ? value_absent(0) : *evaluation->holders[number];
}

static void describe_machine(struct evaluation *evaluation, int32_t number)
{
    const struct result_machine *machine = &evaluation->result->machines[number];
    long double *variables = evaluation->variables;
    evaluation->machine = number;
    variables[FORMULA_INVERSE_CLOCK] = machine->clock_hz > 0 ? 1.0L / machine->clock_hz : NAN;
    variables[FORMULA_NUM_SOCKETS] = machine->sockets > 0 ? (long double)machine->sockets : NAN;
    variables[FORMULA_NUM_NUMADOMAINS] =
        machine->numa_domains > 0 ? (long double)machine->numa_domains : NAN;
}

static struct value evaluate(struct evaluation *evaluation, const struct metric_input *column,
                             const struct formula *formula)
{
    struct value metric = value_measured(0), gap = metric;
    size_t used = evaluation->used_count, elsewhere = 0, spanned = 0;
    float span = 0;
    for (size_t i = 0; i < used; i++) {
        size_t event = evaluation->used[i];
        struct value value = seen_value(evaluation, column, event);
        elsewhere += column->values[ROW_EVENTS + event].state == VALUE_ELSEWHERE;
        spanned += value.span > 0;
        span = value.span > span ? value.span : span;
        evaluation->counts[event] = value.number;
        if (value.state == VALUE_ABSENT)
            gap = value_absent(value.reason);
        else if (value.coverage < metric.coverage)
            metric.coverage = value.coverage;
    }
    if (used && elsewhere == used)
        return value_elsewhere(0);
    if (gap.state == VALUE_ABSENT)
        return gap;

    if (column->rank->machine != evaluation->machine)
        describe_machine(evaluation, column->rank->machine);
    evaluation->variables[FORMULA_TIME] =
        used && spanned == used ? span : value_number(column->values[ROW_TIME]);
    metric.number = formula_evaluate(formula, evaluation->counts, evaluation->variables);
    return isnan(metric.number) ? value_absent(0) : metric;
}

int metrics_evaluate(const struct result *result, int32_t group, const struct metric_input *columns,
                     size_t count, struct value *metrics, struct error *err)
{
    size_t events = result->groups[group].event_count;
    size_t metric_count = result->groups[group].metric_count;
    struct evaluation evaluation = {result,
                                    &result->groups[group],
                                    columns,
                                    .holders = calloc(count * events + 1, sizeof(struct value *)),
                                    .used = calloc(events + 1, sizeof(size_t)),
                                    .counts = calloc(events + 1, sizeof(long double)),
                                    .machine = RESULT_NONE};
    bool ready = evaluation.holders && evaluation.used && evaluation.counts &&
                 find_holders(&evaluation, count) == 0;
    for (size_t metric = 0; ready && metric < metric_count; metric++) {
        const struct formula *formula = result_formula(result, group, metric);
        evaluation.used_count = 0;
        for (size_t event = 0; event < events; event++)
            if (formula_uses_counter(formula, event))
                evaluation.used[evaluation.used_count++] = event;
        for (size_t i = 0; i < count; i++)
            metrics[i * metric_count + metric] =
                columns[i].values ? evaluate(&evaluation, &columns[i], formula) : value_absent(0);
    }
    keyset_clear(&evaluation.units);
    free(evaluation.holders);
    free(evaluation.used);
    free(evaluation.counts);
    return ready ? 0 : error_no_memory(err);
}

int metrics_evaluate_rows(const struct result *result, int32_t group,
                          const struct result_rank *rank, const struct value *rows, size_t count,
                          struct value *metrics, struct error *err)
{
    SCOPED_FREE struct metric_input *columns = array_new(count, sizeof *columns);
    if (!columns)
        return error_no_memory(err);
    for (size_t i = 0; i < count; i++)
        columns[i] = (struct metric_input){rank, rows + i * result_value_count(result, group)};
    return metrics_evaluate(result, group, columns, count, metrics, err);
}
