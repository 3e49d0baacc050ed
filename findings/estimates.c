#include "findings/estimates.h"

#include "base/keyed.h"
#include "result/live/description.h"
#include "result/metrics.h"
#include "result/runfile/fields.h"

enum { DEVIATIONS = 2 };
static const double LARGEST_RELATIVE_ERROR = 0.5;

/* What each sample of a term adds to which column. */
struct term {
    size_t column;
    double weight;
};

/* The copy lives as long as the definitions. */
static const char *keep_text(struct runfile_reader *reader, const char *text)
{
    int32_t number = result_text(reader->result, text, reader->err);
    return reader_require(reader, number >= 0) ? result_string(reader->result, number) : "";
}

static struct estimated_group *group_for(struct group_estimates *estimates,
                                         struct runfile_reader *reader, const cJSON *item)
{
    SCOPED(description_clear) struct description description = {0};
    const char *text = field_text(reader, member(item, "description"), "description");
    if (reader->failed ||
        !reader_require(reader,
                        description_read(&description, text, reader->result, reader->err) == 0))
        return NULL;
    if (description.group_count != 1) {
        reader_reject(reader, "description");
        return NULL;
    }
    const struct described_group *described = description.groups;
    size_t at = 0;
    while (at < estimates->count && estimates->groups[at].number != described->number)
        at++;
    if (at == estimates->count &&
        !reader_allocated(reader, ARRAY_APPEND(estimates->groups, estimates->count)))
        return NULL;
    struct estimated_group *group = &estimates->groups[at];
    if (!group->columns)
        *group = (struct estimated_group){
            described->number, description.machine,
            array_new(ROW_EVENTS + described->reasons.count, sizeof *group->columns)};
    if (!reader_allocated(reader, group->columns) || !group->columns)
        return NULL;
    for (size_t i = 0; i < described->reasons.count; i++)
        if (*described->reasons.items[i])
            group->columns[ROW_EVENTS + i].reason = keep_text(reader, described->reasons.items[i]);
    return group;
}

static struct term read_term(struct runfile_reader *reader, struct estimated_group *group,
                             const cJSON *item)
{
    const cJSON *field = field_elements(reader, item, "a term");
    struct term term = {(size_t)field_integer(reader, next_element(&field), RESULT_NONE, "a term") +
                        ROW_EVENTS};
    term.weight = (double)field_number(reader, next_element(&field), "a term");
    const char *fault = field_text(reader, field, "a term");
    if (term.column >= result_value_count(reader->result, group->number) || !isfinite(term.weight))
        reader_reject(reader, "a term");
    if (reader->failed)
        return term;
    struct estimate_column *column = &group->columns[term.column];
    column->weight = fmax(column->weight, fabs(term.weight));
    if (*fault)
        column->reason = keep_text(reader, fault);
    return term;
}

/* The number of samples in a place is taken to scatter as rare events do: by its root. */
static void read_row(struct runfile_reader *reader, struct estimated_group *group,
                     const cJSON *item, const struct term *terms, size_t term_count)
{
    const cJSON *field = field_elements(reader, item, "a row");
    struct estimated_row read = {field_integer(reader, next_element(&field), 0, "a row")};
    read.routine = keep_text(reader, field_text(reader, next_element(&field), "a routine"));
    read.file = keep_text(reader, field_text(reader, next_element(&field), "a file"));
    read.line = field_integer(reader, next_element(&field), INT32_MIN, "a line");
    read.last_line = field_integer(reader, next_element(&field), INT32_MIN, "a line");
    const intptr_t key[] = {read.scope, (intptr_t)read.routine, (intptr_t)read.file, read.line};
    if (read.scope >= SAMPLED_SCOPE_COUNT)
        reader_reject(reader, "a row");
    struct estimated_row *row =
        reader->failed ? NULL : KEYED_ELEMENT(&group->keys, key, group->rows, group->row_count);
    if (reader->failed || !reader_allocated(reader, row))
        return;
    if (!row->sums) {
        read.sums = array_new(result_value_count(reader->result, group->number), sizeof *read.sums);
        *row = read;
    }
    if (read.last_line > row->last_line)
        row->last_line = read.last_line;
    for (size_t i = 0; reader_allocated(reader, row->sums) && i < term_count; i++) {
        double samples = (double)field_count(reader, next_element(&field), "a row's samples");
        row->sums[terms[i].column].value += samples * terms[i].weight;
        row->sums[terms[i].column].variance += samples * terms[i].weight * terms[i].weight;
    }
}

static void read_group(struct group_estimates *estimates, struct runfile_reader *reader,
                       const cJSON *whole)
{
    SCOPED_FREE struct term *terms = NULL;
    size_t term_count = 0;
    struct estimated_group *group = group_for(estimates, reader, whole);
    const cJSON *item = field_elements(reader, member(whole, "terms"), "terms");
    for (; group && item && !reader->failed; item = item->next) {
        struct term *term = ARRAY_APPEND(terms, term_count);
        if (reader_allocated(reader, term))
            *term = read_term(reader, group, item);
    }
    item = field_elements(reader, member(whole, "rows"), "rows");
    for (; group && item && !reader->failed; item = item->next)
        read_row(reader, group, item, terms, term_count);
}

int group_estimates_add(struct group_estimates *estimates, const cJSON *process, struct error *err)
{
    if (!estimates->definitions && !(estimates->definitions = result_new()))
        return error_no_memory(err);
    struct runfile_reader reader = {estimates->definitions, .err = err};
    const cJSON *item = field_elements(&reader, member(process, "groups"), "groups");
    for (; item && !reader.failed; item = item->next)
        read_group(estimates, &reader, item);
    return reader.failed ? -1 : 0;
}

static struct estimate judged(double value, double variance)
{
    double error = DEVIATIONS * sqrt(variance);
    return value != 0 && error <= LARGEST_RELATIVE_ERROR * fabs(value)
               ? (struct estimate){value, error}
               : (struct estimate){NAN, NAN};
}

/*
 * A metric's error follows from moving each of its inputs by that input's own. An event without
 * samples counts as 0, give or take one sample, so that it does not take a sum away.
 */
int group_estimates_of(struct estimate *figures, const struct group_estimates *estimates,
                       const struct estimated_group *group, const struct estimated_row *row,
                       struct error *err)
{
    const struct result *result = estimates->definitions;
    size_t width = result_value_count(result, group->number);
    size_t metric_count = result->groups[group->number].metric_count;
    SCOPED_FREE struct value *values = array_new(width, sizeof *values);
    SCOPED_FREE struct value *metrics = array_new(2 * metric_count, sizeof *metrics);
    struct result_rank rank = {.machine = group->machine};
    if (!values || !metrics)
        return error_no_memory(err);
    for (size_t i = 0; i < width; i++)
        if (!group->columns[i].reason)
            values[i] = value_measured(row->sums[i].value);
    if (metrics_evaluate_rows(result, group->number, &rank, values, 1, metrics, err) < 0)
        return -1;
    struct estimate *derived = memset(figures + width, 0, metric_count * sizeof *figures);
    for (size_t i = 0; i < width; i++) {
        double variance = row->sums[i].variance + pow(group->columns[i].weight, 2);
        figures[i] = judged((double)value_number(values[i]), variance);
        /* A small step gives the slope, also of a quotient. */
        const double step = 1e-3;
        values[i].number += step * sqrt(variance);
        if (metrics_evaluate_rows(result, group->number, &rank, values, 1, metrics + metric_count,
                                  err) < 0)
            return -1;
        values[i].number = row->sums[i].value;
        for (size_t m = 0; m < metric_count; m++)
            derived[m].error += pow(
                (double)(value_number(metrics[metric_count + m]) - metrics[m].number) / step, 2);
    }
    for (size_t m = 0; m < metric_count; m++)
        derived[m] = judged((double)value_number(metrics[m]), derived[m].error);
    return 0;
}

void group_estimates_clear(struct group_estimates *estimates)
{
    for (size_t i = 0; i < estimates->count; i++) {
        struct estimated_group *group = &estimates->groups[i];
        for (size_t row = 0; row < group->row_count; row++)
            free(group->rows[row].sums);
        free(group->rows);
        free(group->columns);
        keyset_clear(&group->keys);
    }
    free(estimates->groups);
    result_free(estimates->definitions);
    *estimates = (struct group_estimates){0};
}
