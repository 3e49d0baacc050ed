#include "report/timeline.h"

#include "base/escape.h"
#include "result/metrics.h"

#include <stdlib.h>

void timeline_write_header(const struct result *result, const struct result_rank *rank, FILE *out)
{
    fputs("# HWThreads: ", out);
    for (size_t i = 0; i < rank->place_count; i++) {
        if (i)
            putc('|', out);
        if (rank->places[i].cpu == RESULT_NONE)
            fputs("all", out);
        else
            fprintf(out, "%d", rank->places[i].cpu);
    }
    putc('\n', out);
    for (size_t i = 0; i < result->group_count; i++) {
        const struct result_group *group = &result->groups[i];
        bool metrics = group->metric_count;
        fprintf(out, "# GID|%sCount|CpuCount|Total runtime [s]", metrics ? "Metrics" : "Event");
        for (size_t at = 0; at < (metrics ? group->metric_count : group->event_count); at++) {
            putc('|', out);
            escape_terminal(out, metrics ? group->metrics[at].name : group->events[at].name);
        }
        putc('\n', out);
    }
}

static void write_number(FILE *out, char separator, long double number)
{
    putc(separator, out);
    if (isnan(number))
        putc('-', out);
    else if (fabsl(number) < 1e24L && number == floorl(number))
        fprintf(out, "%.1Lf", number);
    else
        fprintf(out, "%.14g", (double)number);
}

/* `values` has `count` values for each place. */
static void write_line(FILE *out, char separator, const struct result_interval *interval,
                       size_t places, const struct value *values, size_t count)
{
    fprintf(out, "%d%c%zu%c%zu", interval->group + 1, separator, count, separator, places);
    write_number(out, separator, interval->end);
    for (size_t i = 0; i < count; i++)
        for (size_t place = 0; place < places; place++)
            write_number(out, separator, value_number(values[place * count + i]));
    putc('\n', out);
}

int timeline_write_interval(const struct result *result, const struct result_rank *rank,
                            const struct result_interval *interval, char separator, FILE *out,
                            struct error *err)
{
    size_t places = rank->place_count, stride = result_value_count(result, interval->group);
    const struct result_group *group = &result->groups[interval->group];
    size_t count = group->metric_count ? group->metric_count : group->event_count;
    struct metric_input *inputs = calloc(places + 1, sizeof *inputs);
    struct value *metrics = calloc(places * count + 1, sizeof *metrics);
    for (size_t i = 0; inputs && i < places; i++)
        inputs[i] = (struct metric_input){rank, &interval->values[i * stride]};
    int status = inputs && metrics
                     ? metrics_evaluate(result, interval->group, inputs, places, metrics, err)
                     : error_no_memory(err);
    for (size_t i = 0; status == 0 && !group->metric_count && i < places * count; i++)
        metrics[i] = metrics_shown_event(group, inputs[i / count].values, i % count);
    if (status == 0)
        write_line(out, separator, interval, places, metrics, count);
    free(inputs);
    free(metrics);
    return status;
}
