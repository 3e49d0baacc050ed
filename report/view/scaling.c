#include "report/view/scaling.h"

#include "base/escape.h"
#include "base/table.h"

#include <string.h>

enum { ROUTINES_IN_TEXT = 10, LONGEST_WHOLE_NAME = 60 };
static const double LEAST_SHARE_IN_TEXT = 0.01;

static double threads_per_rank(const struct scaling_size *size)
{
    return size->threads / size->ranks;
}

char *scaling_label(char label[static SCALING_LABEL_SIZE], const struct scaling_size *size)
{
    double threads = threads_per_rank(size);
    if (size->ranks == 1)
        snprintf(label, SCALING_LABEL_SIZE, "%g thread%s", threads, threads == 1 ? "" : "s");
    else if (threads == 1)
        snprintf(label, SCALING_LABEL_SIZE, "%d ranks", size->ranks);
    else
        snprintf(label, SCALING_LABEL_SIZE, "%d ranks x %.4g threads", size->ranks, threads);
    return label;
}

static void add_figure(struct table *table, double figure, int decimals)
{
    if (isnan(figure))
        table_figure(table, "-");
    else
        table_figure(table, "%.*f", decimals, figure);
}

static void add_point(struct table *table, const struct scaling_size *size,
                      const struct scaling_point *point)
{
    table_number(table, size->ranks);
    table_figure(table, "%.4g", threads_per_rank(size));
    add_figure(table, point->seconds, 4);
    add_figure(table, point->speedup, 2);
    add_figure(table, point->efficiency, 2);
}

static int write_program(const struct scaling *scaling, FILE *out, struct error *err)
{
    SCOPED(table_clear) struct table table = {0};
    char base[SCALING_LABEL_SIZE];
    table_heading(&table, "Ranks", "Threads", "Time [s]", "Speed-up", "Efficiency", "Runs");
    for (size_t i = 0; i < scaling->size_count; i++) {
        const struct scaling_size *size = &scaling->sizes[i];
        table_row(&table);
        add_point(&table, size, &size->program);
        if (size->failed)
            table_figure(&table, "%zu, and %zu failed", size->runs, size->failed);
        else
            table_number(&table, size->runs);
    }
    fprintf(out, "%s scaling, against %s (%s)\n", scaling->is_weak ? "Weak" : "Strong",
            scaling_label(base, &scaling->sizes[scaling->base]),
            scaling->is_weak ? "the problem grew with the threads"
                             : "if the problem grew with the threads, give --weak");
    return table_write_text(&table, out, err);
}

/* The length of a name up to its last pair of parentheses, or all of it if it is short. */
static size_t length_before_parameters(const char *name)
{
    size_t length = strlen(name), depth = 0;
    for (size_t i = length; length > LONGEST_WHOLE_NAME && i-- > 0;) {
        depth += name[i] == ')';
        if (name[i] == '(' && depth && !--depth)
            return i;
    }
    return length;
}

/* A long name loses its parameters, unless only they tell it from another routine's. */
static void add_name(struct table *table, const struct scaling *scaling,
                     const struct scaling_routine *routine)
{
    const char *name = routine->code->name;
    size_t length = length_before_parameters(name);
    for (size_t i = 0; i < scaling->routine_count && name[length]; i++)
        if (&scaling->routines[i] != routine &&
            strncmp(scaling->routines[i].code->name, name, length + 1) == 0)
            length = strlen(name);
    table_label(table, "%.*s%s", (int)length, name, name[length] ? "(...)" : "");
}

static void add_stopping(struct table *table, const struct scaling *scaling,
                         const struct scaling_routine *routine)
{
    char label[SCALING_LABEL_SIZE];
    table_row(table);
    add_name(table, scaling, routine);
    if (routine->code->line)
        table_label(table, "%s:%d", basename(routine->code->file), routine->code->line);
    else
        table_label(table, "-");
    table_label(table, "%s",
                routine->last_good_size < 0
                    ? "-"
                    : scaling_label(label, &scaling->sizes[routine->last_good_size]));
    table_label(table, "%s", scaling_label(label, &scaling->sizes[routine->judged_size]));
    add_figure(table, routine->points[routine->judged_size].efficiency, 2);
    add_figure(table, 100 * routine->lost, 1);
}

/* Whether a size with more threads than the base has a time. */
static bool can_judge(const struct scaling *scaling)
{
    for (size_t i = scaling->base; i < scaling->size_count; i++)
        if (scaling->sizes[i].runs &&
            scaling->sizes[i].threads > scaling->sizes[scaling->base].threads)
            return scaling->routine_count > 0;
    return false;
}

static int write_stopping(const struct scaling *scaling, FILE *out, struct error *err)
{
    SCOPED(table_clear) struct table table = {0};
    if (!scaling->stopping_count) {
        fputs(can_judge(scaling) ? "\nNo routine stops scaling.\n" : "", out);
        return 0;
    }
    table_heading(&table, "Routine", "Source", "Scales up to", "With", "Efficiency",
                  "Run lost [%]");
    for (size_t i = 0; i < scaling->stopping_count; i++)
        add_stopping(&table, scaling, &scaling->routines[i]);
    fputs("\nRoutines that stop scaling\n", out);
    return table_write_text(&table, out, err);
}

static int write_routines(const struct scaling *scaling, FILE *out, struct error *err)
{
    SCOPED(table_clear) struct table table = {0};
    size_t shown = 0;
    table_heading(&table, "Routine", "Ranks", "Threads", "Time [s]", "Speed-up", "Efficiency");
    for (; shown < scaling->routine_count; shown++) {
        const struct scaling_routine *routine = &scaling->routines[shown];
        if (!routine->stops && (shown >= ROUTINES_IN_TEXT || routine->share < LEAST_SHARE_IN_TEXT))
            break;
        for (size_t i = 0; i < scaling->size_count; i++) {
            table_row(&table);
            if (i == 0)
                add_name(&table, scaling, routine);
            else
                table_label(&table, "%s", "");
            add_point(&table, &scaling->sizes[i], &routine->points[i]);
        }
    }
    if (!shown)
        return 0;
    fputs("\nExclusive time in the slowest thread; for waits, in the one that waits least\n", out);
    if (table_write_text(&table, out, err) < 0)
        return -1;
    if (shown < scaling->routine_count)
        fprintf(out, "-O prints all %zu routines.\n", scaling->routine_count);
    return 0;
}

int scaling_write_text(const struct scaling *scaling, FILE *out, struct error *err)
{
    return write_program(scaling, out, err) < 0 || write_stopping(scaling, out, err) < 0
               ? -1
               : write_routines(scaling, out, err);
}

static void write_field(FILE *out, double number)
{
    putc(',', out);
    if (!isnan(number))
        fprintf(out, "%.7g", number);
}

static void write_csv_point(FILE *out, const struct scaling_size *size,
                            const struct scaling_point *point)
{
    const double numbers[] = {size->ranks,    threads_per_rank(size), (double)size->runs,
                              point->seconds, point->speedup,         point->efficiency};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        write_field(out, numbers[i]);
}

void scaling_write_csv(const struct scaling *scaling, FILE *out)
{
    fputs("kind,routine,file,line,ranks,threads,runs,seconds,speedup,efficiency,stops_scaling\n",
          out);
    for (size_t i = 0; i < scaling->size_count; i++) {
        fputs("program,,,", out);
        write_csv_point(out, &scaling->sizes[i], &scaling->sizes[i].program);
        fputs(",\n", out);
    }
    for (size_t number = 0; number < scaling->routine_count; number++)
        for (size_t i = 0; i < scaling->size_count; i++) {
            const struct scaling_routine *routine = &scaling->routines[number];
            fputs(routine->code->is_wait ? "wait," : "routine,", out);
            escape_csv(out, routine->code->name);
            putc(',', out);
            escape_csv(out, routine->code->file);
            write_field(out, routine->code->line ? (double)routine->code->line : NAN);
            write_csv_point(out, &scaling->sizes[i], &routine->points[i]);
            fprintf(out, ",%d\n", routine->stops);
        }
}

static void write_json_point(struct json *json, const struct scaling_point *point)
{
    json_number(json, "seconds", point->seconds);
    json_number(json, "speedup", point->speedup);
    json_number(json, "efficiency", point->efficiency);
}

static void write_json_size(struct json *json, const struct scaling_size *size)
{
    char label[SCALING_LABEL_SIZE];
    json_open(json, NULL, '{');
    json_text(json, "label", scaling_label(label, size));
    json_number(json, "ranks", size->ranks);
    json_number(json, "threads", threads_per_rank(size));
    json_number(json, "runs", size->runs);
    json_number(json, "failed", size->failed);
    write_json_point(json, &size->program);
    json_close(json, '}');
}

static void write_json_routine(struct json *json, const struct scaling_routine *routine,
                               size_t size_count)
{
    json_open(json, NULL, '{');
    json_text(json, "routine", routine->code->name);
    json_text(json, "file", routine->code->file);
    json_number(json, "line", routine->code->line);
    json_raw(json, "wait", routine->code->is_wait ? "true" : "false");
    json_raw(json, "stops_scaling", routine->stops ? "true" : "false");
    json_number(json, "scales_up_to",
                routine->last_good_size < 0 ? NAN : (double)routine->last_good_size);
    json_number(json, "judged_at", routine->judged_size);
    json_number(json, "lost", routine->lost);
    json_open(json, "sizes", '[');
    for (size_t i = 0; i < size_count; i++) {
        json_open(json, NULL, '{');
        write_json_point(json, &routine->points[i]);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

void scaling_write_json(const struct scaling *scaling, struct json *json)
{
    json_open(json, "scaling", '{');
    json_text(json, "mode", scaling->is_weak ? "weak" : "strong");
    json_number(json, "base", scaling->base);
    json_raw(json, "judged", can_judge(scaling) ? "true" : "false");
    json_open(json, "sizes", '[');
    for (size_t i = 0; i < scaling->size_count; i++)
        write_json_size(json, &scaling->sizes[i]);
    json_close(json, ']');
    json_open(json, "routines", '[');
    for (size_t i = 0; i < scaling->routine_count; i++)
        write_json_routine(json, &scaling->routines[i], scaling->size_count);
    json_close(json, ']');
    json_close(json, '}');
}
