#include "perfctr/events/metrics.h"

#include "base/array.h"
#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A star makes a short file stand for long formulas, whose names take time to look up. */
enum { FORMULAS_SIZE_LIMIT = 1 << 17 };

struct formula *metrics_compile(const struct event_set *set, const char *formula, struct error *err)
{
    const char *counters[EVENT_SET_MAX_EVENTS];
    for (size_t i = 0; i < set->event_count; i++)
        counters[i] = set->events[i].counter;
    return formula_parse(formula, counters, set->event_count, err);
}

static bool is_name_part(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

bool metrics_mention(const char *formula, const char *counter)
{
    for (const char *at = formula; (at = strcasestr(at, counter)); at++)
        if ((at == formula || !is_name_part(at[-1])) && !is_name_part(at[strlen(counter)]))
            return true;
    return false;
}

/* Replaces each whole mention of `name` in the allocated `*formula`. */
static int replace(char **formula, const char *name, const char *replacement, struct error *err)
{
    char *result;
    size_t size, length = strlen(name);
    FILE *out = open_memstream(&result, &size);
    if (!out)
        return error_no_memory(err);
    for (const char *at = *formula; *at;) {
        bool mention = strncmp(at, name, length) == 0 && !is_name_part(at[length]) &&
                       at[length] != ':' && (at == *formula || !is_name_part(at[-1]));
        if (mention)
            fputs(replacement, out);
        else
            fputc(*at, out);
        at += mention ? length : 1;
    }
    if (fclose(out) != 0)
        return error_no_memory(err);
    free(*formula);
    *formula = result;
    return 0;
}

static int sum_units(const struct event_set *set, const struct event_request *request,
                     char **formula, struct error *err)
{
    SCOPED(strlist_clear) struct strlist counters = {0};
    for (size_t i = 0; i < set->event_count; i++)
        if (strcmp(set->events[i].name, request->name) == 0 &&
            fnmatch(request->counter, set->events[i].counter, 0) == 0)
            strlist_add(&counters, set->events[i].counter);
    SCOPED_FREE char *sum = counters.failed ? NULL : strlist_join(&counters, "+");
    SCOPED_FREE char *bracketed = sum ? text_format("(%s)", sum) : NULL;
    return bracketed ? replace(formula, request->counter, bracketed, err) : error_no_memory(err);
}

/* The event's counter. It has no class unless it lies in one of several units. */
static struct counter unit_of(const struct catalog *catalog, const struct event *event)
{
    char label[GROUP_WORD_LIMIT];
    snprintf(label, sizeof label, "%.*s", (int)strcspn(event->counter, ":"), event->counter);
    struct counter counter = event_table_counter(&catalog->table, label);
    if (counter.unit < 0 || !definition_get(counter.class, "units"))
        counter.class = NULL;
    return counter;
}

static bool in_missing_unit(const struct catalog *catalog, const struct event *event)
{
    struct counter counter = unit_of(catalog, event);
    return event->not_in_model ||
           (counter.class && !catalog_has_unit(catalog, counter.class, counter.unit));
}

/* Some events have their unit's number in the name, as DRAM_CHANNEL_3 has. */
static bool same_but_for_unit(const char *name, const char *other)
{
    size_t stem = strlen(name);
    while (stem > 0 && isdigit((unsigned char)name[stem - 1]))
        stem--;
    return strncasecmp(name, other, stem) == 0 && !other[stem + strspn(other + stem, "0123456789")];
}

/* Whether the formula also uses the same event in a unit that exists. */
static bool uses_sibling(const struct event_set *set, const struct formula *compiled,
                         const struct event *event)
{
    for (size_t i = 0; i < set->event_count; i++)
        if (set->events[i].status == EVENT_OK && formula_uses_counter(compiled, i) &&
            same_but_for_unit(event->name, set->events[i].name))
            return true;
    return false;
}

/* LIKWID's files list all channels that a model can have. */
static int drop_missing_units(const struct catalog *catalog, struct event_set *set, char **formula,
                              struct error *err)
{
    struct formula *compiled = metrics_compile(set, *formula, err);
    int status = compiled ? 0 : -1;
    for (size_t i = 0; i < set->event_count && status == 0; i++) {
        const struct event *event = &set->events[i];
        if (event->status != EVENT_ABSENT || !formula_uses_counter(compiled, i) ||
            !uses_sibling(set, compiled, event) || !in_missing_unit(catalog, event))
            continue;
        status = replace(formula, event->counter, "0", err);
        strlist_add_once(&set->notes, "the metrics of %s add up the units that this machine has",
                         set->name);
    }
    formula_free(compiled);
    return status;
}

/* "Minor faults SW0 -SW1" has the shape of a name that ends in SW0, and the formula -SW1. */
static bool is_broken_by_blank(const struct event_set *set, const struct metric_request *request)
{
    const char *last_word = request->name + strlen(request->name);
    while (last_word > request->name && !isblank((unsigned char)last_word[-1]))
        last_word--;
    if (!strchr("+-", *request->formula))
        return false;
    struct error ignored;
    struct formula *compiled = metrics_compile(set, last_word, &ignored);
    bool is_operand = compiled;
    formula_free(compiled);
    return is_operand;
}

static int add_metric(const struct catalog *catalog, const struct group_text *text,
                      const struct metric_request *request, struct event_set *set,
                      struct error *err)
{
    if (is_broken_by_blank(set, request))
        return error_set(err, "a formula must be one word, without blanks; if it does start with "
                              "its sign, put it in parentheses");
    struct event_metric *metric = ARRAY_APPEND(set->metrics, set->metric_count);
    if (!metric || !(metric->name = strdup(request->name)) ||
        !(metric->formula = strdup(request->formula)) ||
        (request->words && !(metric->words = strdup(request->words))))
        return error_no_memory(err);
    for (size_t i = 0; i < text->event_count; i++) {
        const struct event_request *event = &text->events[i];
        if (strchr(event->counter, '*') && strstr(metric->formula, event->counter) &&
            sum_units(set, event, &metric->formula, err) < 0)
            return -1;
    }
    return drop_missing_units(catalog, set, &metric->formula, err);
}

/* A file that was written for a smaller model adds up only a part of this one's traffic. */
static void note_unused_units(const struct catalog *catalog, const struct definition *class,
                              struct event_set *set)
{
    SCOPED(strlist_clear) struct strlist used = {0};
    size_t present = 0;
    for (size_t i = 0; i < set->event_count; i++) {
        struct counter counter = unit_of(catalog, &set->events[i]);
        if (counter.class == class && set->events[i].status == EVENT_OK)
            strlist_add_once(&used, "%d", counter.unit);
    }
    for (int unit = used.count > 1 ? catalog_unit_limit(catalog, class) : 0; unit-- > 0;)
        present += catalog_has_unit(catalog, class, unit);
    if (used.count < present)
        strlist_addf(&set->notes,
                     "the group %s counts in %zu of the %zu units of %s; a counter such as %s*C0 "
                     "covers them all",
                     set->name, used.count, present, class->name, class->name);
}

int metrics_resolve(const struct catalog *catalog, const struct group_text *text, const char *path,
                    struct event_set *set, struct error *err)
{
    size_t total = 0;
    for (size_t i = 0; i < text->metric_count; i++) {
        int status = add_metric(catalog, text, &text->metrics[i], set, err);
        if (status == 0 && (total += strlen(set->metrics[i].formula)) > FORMULAS_SIZE_LIMIT)
            status = error_set(err, "the formulas together are longer than the limit of %d bytes",
                               FORMULAS_SIZE_LIMIT);
        if (status < 0)
            return error_context(err, "%s:%zu", path, text->metrics[i].line);
    }
    for (size_t i = 0; i < catalog->table.class_count && set->metric_count; i++)
        if (!catalog->target->on_paper)
            note_unused_units(catalog, &catalog->table.classes[i], set);
    return 0;
}
