#include "perfctr/plan/gaps.h"

#include "base/keyed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 6, NAMES_SIZE = 512, WHAT_SIZE = 3 * NAMES_SIZE };

struct gap_cause {
    struct strlist missing, from_usage, essential; /* event names */
};

/* Nothing could cure these, or a group is of use without them. */
static bool is_dispensable(const struct event_set *group, const struct event *event,
                           const struct plan_event *planned)
{
    return planned->is_side || (group->metric_count && (event->beyond_perf || event->not_in_model));
}

void gaps_add(struct gaps *gaps, const char *reason, const struct event_set *group, size_t event,
              const struct plan_event *planned)
{
    struct gap_cause *cause = KEYED_TEXT(&gaps->reasons, reason, gaps->causes, gaps->count);
    if (!cause)
        return;
    const char *name = group->events[event].name;
    strlist_add_once(planned->from_usage ? &cause->from_usage : &cause->missing, "%s", name);
    if (!is_dispensable(group, &group->events[event], planned))
        strlist_add_once(&cause->essential, "%s", name);
}

void gaps_add_missing(struct gaps *gaps, const struct counter_plan *plan,
                      const struct event_set *const *groups, size_t group_count)
{
    const struct plan_event *planned = plan_event(plan, 0);
    for (size_t group = 0; group < group_count; group++)
        for (size_t event = 0; event < groups[group]->event_count; event++, planned++)
            if (planned->is_missing)
                gaps_add(gaps, planned->reason, groups[group], event, planned);
}

/* "A, B, C and 4 more" */
static void join_names(char text[static NAMES_SIZE], const struct strlist *names)
{
    int used = 0;
    *text = '\0';
    for (size_t i = 0; i < names->count && i < MOST_NAMES; i++)
        used += snprintf(text + used, NAMES_SIZE - used, "%s%.64s", i ? ", " : "", names->items[i]);
    if (names->count > MOST_NAMES)
        snprintf(text + used, NAMES_SIZE - used, " and %zu more", names->count - MOST_NAMES);
}

/* What a note says before its reason. */
static void name_gap(char text[static WHAT_SIZE], const struct gap_cause *cause)
{
    char missing[NAMES_SIZE], from_usage[NAMES_SIZE];
    join_names(missing, &cause->missing);
    join_names(from_usage, &cause->from_usage);
    snprintf(text, WHAT_SIZE, "%s%s%s%s%s", missing, *missing ? " not measured" : "",
             *missing && *from_usage ? "; " : "", from_usage,
             *from_usage ? " taken from getrusage(), for the whole command and not for each CPU"
                         : "");
}

void gaps_explain(const struct gaps *gaps, struct strlist *notes)
{
    for (size_t i = 0; i < gaps->count; i++) {
        char what[WHAT_SIZE];
        name_gap(what, &gaps->causes[i]);
        strlist_add_once(notes, "%s: %s", what, (const char *)keyset_key(&gaps->reasons, i));
    }
}

void gaps_note(const struct gaps *gaps, struct result *result)
{
    for (size_t i = 0; i < gaps->count; i++) {
        char what[WHAT_SIZE];
        name_gap(what, &gaps->causes[i]);
        if (gaps->causes[i].from_usage.count == 0)
            result_note_absence(result, what, keyset_key(&gaps->reasons, i));
        else
            strlist_add_once(&result->notes, "%s: %s", what,
                             (const char *)keyset_key(&gaps->reasons, i));
    }
}

int gaps_refuse(const struct gaps *gaps, struct error *err)
{
    for (size_t i = 0; i < gaps->count; i++) {
        char names[NAMES_SIZE];
        join_names(names, &gaps->causes[i].essential);
        if (*names)
            return error_set(err, "--strict: %s cannot be counted: %s", names,
                             (const char *)keyset_key(&gaps->reasons, i));
    }
    return 0;
}

void gaps_clear(struct gaps *gaps)
{
    for (size_t i = 0; i < gaps->count; i++) {
        strlist_clear(&gaps->causes[i].missing);
        strlist_clear(&gaps->causes[i].from_usage);
        strlist_clear(&gaps->causes[i].essential);
    }
    free(gaps->causes);
    keyset_clear(&gaps->reasons);
    *gaps = (struct gaps){0};
}
