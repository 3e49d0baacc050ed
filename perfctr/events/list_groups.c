/* -a and -H. */
#include "perfctr/events/listing.h"

#include "base/escape.h"
#include "base/text.h"
#include "perfctr/events/metrics.h"
#include "perfctr/events/resolve.h"

#include <stdlib.h>
#include <string.h>

/* Scripts cut the names out of the first 15 bytes. */
enum { NAME_WIDTH = 15, RULE_WIDTH = 80 };

static bool is_countable(const struct event *event, event_probe *probe)
{
    bool has_source = event->status == EVENT_OK || *event->powercap;
    if (event->status == EVENT_PLACEHOLDER)
        return true;
    return probe ? has_source && probe(event) : event->status == EVENT_OK;
}

/* Nearly every group opens with these, so they do not make it useful. */
static bool is_opening_metric(const char *name)
{
    return text_starts_with(name, "Runtime") || strcmp(name, "Clock [MHz]") == 0 ||
           strcmp(name, "CPI") == 0;
}

static bool is_computable(const struct event_set *set, const char *text, const bool *countable)
{
    struct error ignored;
    struct formula *formula = metrics_compile(set, text, &ignored);
    bool computable = formula;
    for (size_t i = 0; i < set->event_count && computable; i++)
        computable = countable[i] || !formula_uses_counter(formula, i);
    formula_free(formula);
    return computable;
}

static const char *availability(const struct event_set *set, event_probe *probe)
{
    bool countable[EVENT_SET_MAX_EVENTS], all = true, any = false;
    size_t own_metrics = 0, computable = 0;
    for (size_t i = 0; i < set->event_count; i++) {
        countable[i] = is_countable(&set->events[i], probe);
        all &= countable[i] || set->metric_count;
        any |= countable[i];
    }
    for (size_t i = 0; i < set->metric_count; i++) {
        bool has_value = is_computable(set, set->metrics[i].formula, countable);
        all &= has_value;
        if (!is_opening_metric(set->metrics[i].name)) {
            own_metrics++;
            computable += has_value;
        }
    }
    if (all)
        return "";
    return (own_metrics ? computable : any) ? " [only in part here]" : " [not available here]";
}

static void write_group(const struct catalog *catalog, const char *name, event_probe *probe,
                        FILE *out)
{
    struct error err = {.message = "out of memory"};
    struct event_set *set = calloc(1, sizeof *set);
    int status = set ? resolve_argument(catalog, name, set, &err) : -1;
    int width = (int)escape_terminal_width(name);

    fprintf(out, "%*s", width < NAME_WIDTH ? NAME_WIDTH - width : 0, "");
    escape_terminal(out, name);
    fputc('\t', out);
    if (status == 0) {
        escape_terminal(out, set->summary);
        fputs(catalog->target->on_paper ? "" : availability(set, probe), out);
    } else {
        fputs("[not available here] ", out);
        escape_terminal(out, err.message);
    }
    fputc('\n', out);
    event_set_free(set);
}

int listing_groups(const struct event_target *target, event_probe *probe, FILE *out,
                   struct error *err)
{
    SCOPED(catalog_close) struct catalog catalog = {0};
    SCOPED(strlist_clear) struct strlist names = {0};
    if (catalog_open(&catalog, target, err) < 0)
        return -1;
    catalog_list_groups(&catalog, &names);
    fprintf(out, "%*s\tDescription\n", NAME_WIDTH, "Group name");
    for (int i = 0; i < RULE_WIDTH; i++)
        fputc('-', out);
    fputc('\n', out);
    for (size_t i = 0; i < names.count; i++)
        write_group(&catalog, names.items[i], probe, out);
    return names.failed ? error_no_memory(err) : 0;
}

int listing_help(const struct event_target *target, const char *argument, FILE *out,
                 struct error *err)
{
    struct event_set *set = event_set_resolve(target, argument, err);
    if (!set)
        return -1;
    fputs("Group ", out);
    escape_terminal(out, set->name);
    fputs(":\n", out);
    if (!*set->help)
        fputs("It has no description. --explain shows its events.\n", out);
    for (char *rest = set->help; *rest;)
        escape_line(out, "", strsep(&rest, "\n")); /* the text ends with one */
    event_set_free(set);
    return 0;
}
