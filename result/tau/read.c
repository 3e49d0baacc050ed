#include "base/array.h"
#include "base/number.h"
#include "result/tau/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char TAG[] = "templated_functions", GROUP[] = " GROUP=\"";

/* The next line that is not empty, or NULL. */
static char *next_line(struct textfile *text)
{
    char *line;
    while ((line = textfile_next(text)) && !*line)
        continue;
    return line;
}

/* Takes "COUNT WORD" and returns what follows the word's start, or NULL. */
static char *parse_heading(char *line, const char *word, size_t *count)
{
    char *rest;
    if (!line || *line < '0' || *line > '9')
        return NULL;
    *count = strtoul(line, &rest, 10);
    rest += strspn(rest, " \t");
    return strncmp(rest, word, strlen(word)) == 0 ? rest + strlen(word) : NULL;
}

/* Most numbers are short and whole, and strtod() would take most of the reading time. */
double tau_parse_number(char *text, char **end, locale_t locale)
{
    enum { EXACT_DIGITS = 15 };
    long long whole = 0;
    char *at = text;
    for (; *at >= '0' && *at <= '9' && at - text < EXACT_DIGITS; at++)
        whole = 10 * whole + (*at - '0');
    if (at == text || (*at && *at != ' '))
        return strtod_l(text, end, locale);
    *end = at;
    return (double)whole;
}

/* Splits a quoted name and `count` numbers. Nothing is escaped, so the last quote ends the name. */
static const char *parse_row(char *line, double *numbers, size_t count, locale_t locale)
{
    char *at = strrchr(line, '"');
    if (line[0] != '"' || at == line)
        return NULL;
    *at++ = '\0';
    for (size_t i = 0; i < count; i++) {
        char *start = at + strspn(at, " \t");
        numbers[i] = tau_parse_number(start, &at, locale);
        if (at == start)
            return NULL;
    }
    return *at ? NULL : line + 1;
}

/* Cuts the group off the end of the line. Very old files have none. */
static const char *take_group(char *line)
{
    char *end = line + strlen(line) - 1;
    char *start = *end == '"' ? memrchr(line, '"', end - line) : NULL;
    size_t before = strlen(GROUP) - 1;
    if (!start || (size_t)(start - line) < before || memcmp(start - before, GROUP, before) != 0)
        return "";
    *end = *(start - before) = '\0';
    return start + 1;
}

void tau_timer_mark_unmeasured(struct tau_timer *timer)
{
    if (strstr(timer->group, TAU_UNCOUNTED_GROUP))
        timer->calls = timer->child_calls = NAN;
    if (strcmp(timer->group, TAU_UNTIMED_GROUP) == 0)
        timer->exclusive = timer->inclusive = NAN;
}

static int read_timers(struct tau_file *file, size_t count, bool has_squares, struct error *err)
{
    locale_t locale = number_locale();
    size_t columns = has_squares ? 6 : 5;
    for (size_t i = 0; i < count; i++) {
        double numbers[6];
        char *line = next_line(&file->text);
        if (!line)
            return textfile_error(&file->text, err, "the file ends after %zu of %zu timers", i,
                                  count);
        const char *group = take_group(line), *name = parse_row(line, numbers, columns, locale);
        if (!name || !(numbers[0] >= 0 && numbers[1] >= 0) ||
            !isfinite(numbers[0] + numbers[1] + numbers[2] + numbers[3]))
            return textfile_error(&file->text, err,
                                  "expected timer %zu of %zu: a quoted name and %zu numbers", i + 1,
                                  count, columns);
        struct tau_timer *timer = ARRAY_APPEND(file->timers, file->timer_count);
        if (!timer)
            return error_no_memory(err);
        *timer = (struct tau_timer){name,
                                    group,
                                    numbers[0],
                                    numbers[1],
                                    numbers[2],
                                    numbers[3],
                                    has_squares ? numbers[4] : 0};
        tau_timer_mark_unmeasured(timer);
        /* Old versions could list each call. */
        for (size_t call = 0; (double)call < numbers[columns - 1] && next_line(&file->text); call++)
            continue;
    }
    return 0;
}

static int read_events(struct tau_file *file, struct error *err)
{
    size_t count;
    char *line = next_line(&file->text);
    if (!line)
        return 0;
    if (!parse_heading(line, "userevents", &count))
        return textfile_error(&file->text, err, "expected the number of user events");
    if (count && (!(line = next_line(&file->text)) || line[0] != '#'))
        return textfile_error(&file->text, err, "expected the legend of the user events");
    for (size_t i = 0; i < count; i++) {
        double numbers[5];
        line = next_line(&file->text);
        const char *name = line ? parse_row(line, numbers, 5, number_locale()) : NULL;
        if (!name || !(numbers[0] >= 0))
            return textfile_error(&file->text, err,
                                  "expected user event %zu of %zu: a quoted name and 5 numbers",
                                  i + 1, count);
        struct tau_event *event = ARRAY_APPEND(file->events, file->event_count);
        if (!event)
            return error_no_memory(err);
        *event =
            (struct tau_event){name, numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]};
    }
    return next_line(&file->text) ? textfile_error(&file->text, err, "text after the last event")
                                  : 0;
}

static int parse(struct tau_file *file, struct error *err)
{
    size_t count, aggregates;
    char *tag = parse_heading(next_line(&file->text), TAG, &count);
    if (!tag)
        return error_set(err, "%s:1: not a TAU profile (expected a count and '%s')",
                         file->text.path, TAG);
    file->metric = strncmp(tag, "_MULTI_", strlen("_MULTI_")) == 0 ? tag + strlen("_MULTI_")
                   : strcmp(tag, "_hw_counters") == 0              ? "COUNTS"
                                                                   : "TIME";
    char *legend = next_line(&file->text);
    char *last_column = legend && legend[0] == '#' ? strstr(legend, "ProfileCalls") : NULL;
    if (!last_column)
        return textfile_error(&file->text, err, "expected the legend, '# Name Calls ...'");
    *last_column = '\0';
    file->metadata = last_column + 1;
    if (read_timers(file, count, strstr(legend, "SumExclSqr"), err) < 0)
        return -1;
    if (!parse_heading(next_line(&file->text), "aggregates", &aggregates) || aggregates)
        return textfile_error(&file->text, err, "expected '0 aggregates' after %zu timers", count);
    return read_events(file, err);
}

int tau_file_read(struct tau_file *file, const char *path, struct error *err)
{
    *file = (struct tau_file){0};
    if (textfile_open(&file->text, path, TAU_FILE_LIMIT, err) == 0 && parse(file, err) == 0)
        return 0;
    tau_file_clear(file);
    return -1;
}

void tau_file_clear(struct tau_file *file)
{
    free(file->timers);
    free(file->events);
    strlist_clear(&file->pairs);
    textfile_close(&file->text);
    keyset_clear(&file->names);
    *file = (struct tau_file){0};
}
