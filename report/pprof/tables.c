#include "report/pprof/tables.h"

#include "base/array.h"
#include "base/text.h"
#include "result/tau/name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CELL_SIZE = 320 }; /* any double with %f */

static const char RULE[] = "-------------------------------------------"
                           "--------------------------------------------\n";

static double sort_key(const struct tau_timer *timer, enum pprof_order order)
{
    double mean = timer->exclusive / timer->calls;
    double keys[PPROF_ORDER_COUNT] = {
        [PPROF_INCLUSIVE] = timer->inclusive,
        [PPROF_EXCLUSIVE] = timer->exclusive,
        [PPROF_CALLS] = timer->calls,
        [PPROF_CHILD_CALLS] = timer->child_calls,
        [PPROF_EXCLUSIVE_PER_CALL] = mean,
        [PPROF_INCLUSIVE_PER_CALL] = timer->inclusive / timer->calls,
        [PPROF_DEVIATION] = timer->exclusive_squares > 0
                                ? fabs(timer->exclusive_squares / timer->calls - mean * mean)
                                : 0,
    };
    return isnan(keys[order]) ? -INFINITY : keys[order];
}

/* Without a style, by name alone. */
static int compare_timers(const void *left, const void *right, void *context)
{
    const struct tau_timer *a = left, *b = right;
    const struct pprof_style *style = context;
    if (!style)
        return strcmp(a->name, b->name);
    double first = sort_key(a, style->order), second = sort_key(b, style->order);
    if (first == second)
        return strcmp(a->name, b->name);
    return (first < second) != style->reverse ? 1 : -1;
}

/* The rows that have calls, divided and sorted, to be freed. */
static struct tau_timer *sorted(const struct pprof_rows *rows, double divisor,
                                const struct pprof_style *style, size_t *count)
{
    struct tau_timer *timers = array_new(rows->count, sizeof *timers);
    *count = 0;
    for (size_t i = 0; timers && i < rows->count; i++) {
        const struct tau_timer *sum = &rows->sums[i];
        if (sum->calls != 0)
            timers[(*count)++] = (struct tau_timer){sum->name,
                                                    sum->group,
                                                    sum->calls / divisor,
                                                    sum->child_calls / divisor,
                                                    sum->exclusive / divisor,
                                                    sum->inclusive / divisor,
                                                    sum->exclusive_squares / divisor};
    }
    if (timers)
        qsort_r(timers, *count, sizeof *timers, compare_timers, (void *)style);
    return timers;
}

static void format_time(char cell[static CELL_SIZE], double microseconds, bool plain)
{
    double milliseconds = microseconds / 1000;
    long long whole = fabs(milliseconds) < 1e18 ? (long long)milliseconds : 0;
    long long seconds = whole / 1000, minutes = seconds / 60;
    if (plain)
        snprintf(cell, CELL_SIZE, "%.*f",
                 whole >= 100  ? 0
                 : whole >= 10 ? 1
                 : whole >= 1  ? 2
                               : 3,
                 milliseconds);
    else if (whole < 1)
        snprintf(cell, CELL_SIZE, "%.3G", milliseconds);
    else if (minutes >= 60)
        snprintf(cell, CELL_SIZE, "%lld:%02lld:%02lld.%03lld", minutes / 60, minutes % 60,
                 seconds % 60, whole % 1000);
    else if (minutes)
        snprintf(cell, CELL_SIZE, "%lld:%02lld.%03lld", minutes, seconds % 60, whole % 1000);
    else if (seconds)
        snprintf(cell, CELL_SIZE, "%lld,%03lld", seconds, whole % 1000);
    else
        snprintf(cell, CELL_SIZE, "%lld", whole);
}

/* `conversion` is printf's 'f' or 'G'. */
static void write_number(FILE *out, int width, int precision, char conversion, double number)
{
    if (!isfinite(number))
        fprintf(out, "%*s", width, "-");
    else
        fprintf(out, conversion == 'f' ? "%*.*f" : "%*.*G", width, precision, number);
}

static void write_value(FILE *out, const struct pprof_style *style, double value)
{
    char cell[CELL_SIZE] = "-";
    if (!style->is_time) {
        fputs("  ", out);
        write_number(out, 10, 4, 'G', value);
        return;
    }
    if (isfinite(value))
        format_time(cell, value, style->plain_times);
    fprintf(out, " %12s", cell);
}

static void write_row(FILE *out, const struct tau_timer *timer, double whole,
                      const struct pprof_style *style, int call_digits)
{
    write_number(out, 5, 1, 'f', timer->inclusive / whole * 100);
    write_value(out, style, timer->exclusive);
    write_value(out, style, timer->inclusive);
    putc(' ', out);
    write_number(out, 11, call_digits, 'G', timer->calls);
    putc(' ', out);
    write_number(out, 11, call_digits, 'G', timer->child_calls);
    putc(' ', out);
    write_number(out, 10, 0, 'f', timer->inclusive / timer->calls);
    fprintf(out, " %s\n", timer->name);
}

/* Timers share out a thread's values once, and samples once more. All other rows repeat those. */
enum row_kind { TIMER_ROW, SAMPLE_ROW, REPEATING_ROW };

static enum row_kind kind_of(const struct tau_timer *timer)
{
    if (strstr(timer->name, TAU_PATH_SEPARATOR) || tau_is_parameter_group(timer->group) ||
        strcmp(timer->group, TAU_UNTIMED_GROUP) == 0 || text_starts_with(timer->name, "[SUMMARY] "))
        return REPEATING_ROW;
    if (text_starts_with(timer->name, "[SAMPLE] "))
        return SAMPLE_ROW;
    return tau_names_sample(timer->name) ? REPEATING_ROW : TIMER_ROW;
}

/*
 * The rows from `shown` on may call each other, so their inclusive values have no sum. Together
 * they stand for their own code: the timers among them, or the samples if those have more.
 */
static void write_others(FILE *out, const struct tau_timer *timers, size_t shown, size_t count,
                         double whole, const struct pprof_style *style)
{
    struct tau_timer rest[REPEATING_ROW + 1] = {0};
    double all[REPEATING_ROW + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        enum row_kind kind = kind_of(&timers[i]);
        all[kind] += timers[i].exclusive;
        if (i >= shown)
            tau_timer_add(&rest[kind], &timers[i]);
    }
    enum row_kind kind =
        rest[SAMPLE_ROW].exclusive > rest[TIMER_ROW].exclusive ? SAMPLE_ROW : TIMER_ROW;
    rest[kind].name = "-others-";
    rest[kind].inclusive = rest[kind].exclusive;
    /* Without one timer around all others, no single row has the whole. */
    if (rest[kind].calls != 0)
        write_row(out, &rest[kind], fmax(whole, all[kind]), style, 6);
}

int pprof_write_table(const struct pprof_rows *rows, double divisor,
                      const struct pprof_style *style, FILE *out, struct error *err)
{
    size_t count;
    SCOPED_FREE struct tau_timer *timers = sorted(rows, divisor, style, &count);
    if (!timers)
        return error_no_memory(err);
    fprintf(out, "%s%s%s", RULE,
            style->is_time
                ? "%Time    Exclusive    Inclusive       #Call      #Subrs  Inclusive Name\n"
                  "              msec   total msec                          usec/call \n"
                : "%Time   Exclusive   Inclusive       #Call      #Subrs Count/Call Name\n"
                  "           counts total counts                            \n",
            RULE);
    size_t shown =
        style->most_rows && (size_t)style->most_rows < count ? (size_t)style->most_rows : count;
    for (size_t i = 0; i < shown; i++)
        write_row(out, &timers[i], rows->whole / divisor, style, 6);
    if (shown < count)
        write_others(out, timers, shown, count, rows->whole / divisor, style);
    return 0;
}

int pprof_write_dump(const struct pprof_rows *rows, double divisor, const char *who,
                     const struct pprof_rows *all, const struct pprof_style *style, FILE *out,
                     struct error *err)
{
    for (int inclusive = 0; inclusive < 2; inclusive++) {
        struct pprof_style own = {inclusive ? PPROF_INCLUSIVE : PPROF_EXCLUSIVE,
                                  .plain_times = style->plain_times, .is_time = style->is_time};
        size_t count;
        SCOPED_FREE struct tau_timer *timers = sorted(rows, divisor, &own, &count);
        if (!timers)
            return error_no_memory(err);
        for (const struct tau_timer *timer = timers; timer < timers + count; timer++) {
            double value = inclusive ? timer->inclusive : timer->exclusive;
            fprintf(out, "%s %ld \"%s\" %s ", who, pprof_rows_find(all, timer->name), timer->name,
                    inclusive ? "incl" : "excl");
            write_number(out, 0, 16, 'G', value);
            putc(' ', out);
            write_number(out, 0, 2, 'f', value * divisor / rows->whole * 100);
            fprintf(out, " GROUP=\"%s\"\n", timer->group);
            /* Rules compare call counts, so these keep every digit. */
            write_row(out, timer, rows->whole / divisor, &own, 16);
        }
    }
    return 0;
}

int pprof_write_names(const struct pprof_rows *rows, FILE *out, struct error *err)
{
    size_t count;
    SCOPED_FREE struct tau_timer *timers = sorted(rows, 1, NULL, &count);
    if (!timers)
        return error_no_memory(err);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s\n", timers[i].name);
    return 0;
}

static int compare_events(const void *left, const void *right)
{
    return strcmp(((const struct tau_event *)left)->name, ((const struct tau_event *)right)->name);
}

static void write_event(FILE *out, const struct tau_event *event)
{
    double numbers[] = {
        event->count, event->maximum, event->minimum, event->mean,
        sqrt(fabs(event->sum_of_squares / event->count - event->mean * event->mean))};
    for (size_t i = 0; i < 5; i++) {
        write_number(out, 10, 4, 'G', numbers[i]);
        putc(' ', out);
    }
    fprintf(out, " %s\n", event->name);
}

int pprof_write_events(const struct tau_file *file, struct tau_id id, bool keep_locations,
                       FILE *out, struct error *err)
{
    SCOPED_FREE struct tau_event *events = array_new(file->event_count, sizeof *events);
    size_t count = 0;
    for (; events && count < file->event_count; count++) {
        events[count] = file->events[count];
        if (!(events[count].name = pprof_shown_name(events[count].name, keep_locations)))
            break;
    }
    bool complete = count == file->event_count;
    if (count && complete) {
        qsort(events, count, sizeof *events, compare_events);
        fprintf(out, "%s\nUSER EVENTS Profile :NODE %d, CONTEXT %d, THREAD %d\n%s", RULE, id.node,
                id.context, id.thread, RULE);
        fprintf(out, "NumSamples   MaxValue   MinValue  MeanValue  Std. Dev.  Event Name\n%s",
                RULE);
        for (size_t i = 0; i < count; i++)
            if (events[i].count > 0)
                write_event(out, &events[i]);
        fputs(RULE, out);
    }
    while (count--)
        free((char *)events[count].name);
    return complete ? 0 : error_no_memory(err);
}
