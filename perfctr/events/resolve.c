#include "perfctr/events/resolve.h"

#include "base/array.h"
#include "base/sysfs.h"
#include "perfctr/events/libpfm.h"
#include "perfctr/events/lookup.h"
#include "perfctr/events/metrics.h"
#include "perfctr/events/program.h"
#include "perfctr/events/suggest.h"

#include <stdio.h>
#include <string.h>

#define SLOTS_EVENT "TOPDOWN_SLOTS"

enum { LABEL_SIZE = 2 * GROUP_WORD_LIMIT };

struct event_resolver {
    const struct catalog *catalog;
    const char *path; /* NULL for an event string */
    struct group_text text;
    struct event_set *set;
    bool has_unknown;
    struct error unknown;
};

static bool same_counter(const char *label, const char *counter)
{
    size_t length = strlen(counter);
    return label && strncasecmp(label, counter, length) == 0 && strchr(":", label[length]);
}

static bool is_resolved(const struct event_resolver *resolver, const char *counter)
{
    for (size_t i = 0; i < resolver->set->event_count; i++)
        if (strcmp(resolver->set->events[i].counter, counter) == 0)
            return true;
    return false;
}

static bool is_taken(const struct event_resolver *resolver, const char *counter)
{
    for (size_t i = 0; i < resolver->text.event_count; i++)
        if (same_counter(resolver->text.events[i].counter, counter))
            return true;
    return is_resolved(resolver, counter);
}

/* The event's fixed counter, or else the first free one of its class. */
static void choose_counter(const struct event_resolver *resolver, const struct definition *event,
                           char label[static LABEL_SIZE])
{
    const struct definition *class = event->class;
    const char *place = definition_get(event, "at");
    while (class && class->class)
        class = class->class;
    const char *prefix = class ? class->name : "EV";
    snprintf(label, LABEL_SIZE, "%s%s", prefix, place ? place : "0");
    for (int number = 0; is_taken(resolver, label); number++)
        snprintf(label, LABEL_SIZE, "%s%d", prefix, number);
}

static struct event *add_event(struct event_resolver *resolver, const char *name,
                               const char *counter, struct error *err)
{
    struct event_set *set = resolver->set;
    if (set->event_count == EVENT_SET_MAX_EVENTS)
        return error_null(err, "more than the limit of %d events", EVENT_SET_MAX_EVENTS);
    if (*counter && is_resolved(resolver, counter))
        return error_null(err, "the counter %s is used twice", counter);
    struct event *event = ARRAY_APPEND(set->events, set->event_count);
    if (event && (event->name = strdup(name)) && (event->counter = strdup(counter)))
        return event;
    return error_null(err, "out of memory");
}

/* A name that only other units than the counter's have, or several. */
static bool describe_misplaced(const struct catalog *catalog, const struct event_request *request,
                               struct error *err)
{
    const char *name = request->name;
    SCOPED(strlist_clear) struct strlist places = {0};
    published_list_places(catalog, name, &places);
    SCOPED_FREE char *list = places.count ? strlist_join(&places, ", ") : NULL;
    if (list && request->counter)
        error_format(err, 0, "the counter %s has no event '%s'; it belongs to %s", request->counter,
                     name, list);
    else if (list)
        error_format(err, 0, "several units have an event '%s': give it a counter of %s", name,
                     list);
    return list;
}

static void describe_misspelt(const struct event_resolver *resolver,
                              const struct event_request *request, struct error *err)
{
    const struct catalog *catalog = resolver->catalog;
    bool lone_word = !resolver->path && resolver->text.event_count == 1 && !request->counter;
    bool as_vendor = strchr(request->name, '.') || event_name_after(request->name, "UNC_");
    SCOPED(strlist_clear) struct strlist names = {0};
    char stem[GROUP_WORD_LIMIT + 1];
    struct published_event found;

    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(request->name, ":"), request->name);
    error_format(err, 0, "unknown %s '%s' for the architecture %s",
                 lone_word ? "group or event" : "event", request->name,
                 catalog->target->architecture);
    if (request->name[strlen(stem)] && (event_table_find(&catalog->table, stem, NULL) ||
                                        published_find(catalog, stem, NULL, &found)))
        error_format(err, 0, "unknown counter or option after the event in '%s'", request->name);
    if (lone_word)
        catalog_list_groups(catalog, &names);
    if (!as_vendor)
        catalog_list_events(catalog, &names);
    published_list_names(catalog, as_vendor, &names);
    if (!definition_get(catalog->core, "tables"))
        lookup_list_libpfm(catalog, &names);
    if (!suggest_names(err, request->name, &names))
        strncat(err->message,
                lone_word ? "; likwid-perfctr -a lists the groups"
                          : "; likwid-perfctr -e lists the events",
                sizeof err->message - strlen(err->message) - 1);
}

static void describe_unknown(const struct event_resolver *resolver,
                             const struct event_request *request, struct error *err)
{
    const struct catalog *catalog = resolver->catalog;
    if (!describe_misplaced(catalog, request, err))
        describe_misspelt(resolver, request, err);
    if (published_failure(catalog))
        error_prepend(err, "the vendor's event names are missing (%s)", published_failure(catalog));
    else if (libpfm_failure())
        error_prepend(err, "libpfm4's event names are missing (%s)", libpfm_failure());
    if (resolver->path)
        error_prepend(err, "%s:%zu", resolver->path, request->line);
}

static int add_unknown(struct event_resolver *resolver, const struct event_request *request,
                       struct error *err)
{
    struct event *event =
        add_event(resolver, request->name, request->counter ? request->counter : "", err);
    if (!event)
        return -1;
    event->status = EVENT_UNKNOWN;
    if (!resolver->has_unknown)
        describe_unknown(resolver, request, &resolver->unknown);
    resolver->has_unknown = true;
    return 0;
}

static int add_known(struct event_resolver *resolver, const char *name, const char *label, int unit,
                     const struct found_event *found, struct error *err)
{
    char options[2 * LABEL_SIZE];
    snprintf(options, sizeof options, "%s%s", found->options, strchrnul(label, ':'));
    struct event *event = add_event(resolver, name, label, err);
    if (!event)
        return -1;
    if (program_event(resolver->catalog, &found->definition, unit, options, event,
                      &resolver->set->notes, err) < 0)
        return error_context(err, "%s", name);
    return 0;
}

/* MBOX*C0 becomes a row for each unit. Without any, one absent row says why. */
static int add_each_unit(struct event_resolver *resolver, const char *name, const char *counter,
                         const struct found_event *found, struct error *err)
{
    const struct definition *class = &found->definition;
    const char *star = strchr(counter, '*');
    int limit = catalog_unit_limit(resolver->catalog, class);
    for (int unit = 0; unit == 0 || unit < limit; unit++) {
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "%.*s%d%s", (int)(star - counter), counter, unit, star + 1);
        if ((!limit || catalog_has_unit(resolver->catalog, class, unit)) &&
            add_known(resolver, name, label, unit, found, err) < 0)
            return -1;
    }
    return 0;
}

static int add_request(struct event_resolver *resolver, const struct event_request *request,
                       struct error *err)
{
    const char *given = request->counter ? request->counter : "";
    struct found_event found;
    char label[LABEL_SIZE];

    snprintf(label, sizeof label, "%.*s", (int)strcspn(given, ":"), given);
    struct counter counter = event_table_counter(&resolver->catalog->table, label);
    if (!lookup_event(resolver->catalog, request->name, counter.class, &found))
        return add_unknown(resolver, request, err);
    /* Any other counter is only a label, and the event covers all units. */
    if (!definition_get(counter.class, "units") ||
        !definitions_share_pmu(counter.class, &found.definition))
        counter.unit = UNIT_ALL;
    if (counter.unit == UNIT_EACH)
        return add_each_unit(resolver, request->name, given, &found, err);

    if (*given && (resolver->path || !is_resolved(resolver, given))) {
        if (add_known(resolver, request->name, given, counter.unit, &found, err) < 0)
            return -1;
        /* add_slots() says of what. */
        resolver->set->events[resolver->set->event_count - 1].share_of =
            counter.class && counter.class == found.definition.class &&
            definition_get(counter.class, "shares");
        return 0;
    }
    choose_counter(resolver, &found.definition, label);
    if (*given)
        strlist_addf(&resolver->set->notes, "the counter %s is used twice: %s is shown on %s",
                     given, request->name, label);
    size_t used = strlen(label);
    snprintf(label + used, sizeof label - used, "%s", strchrnul(given, ':'));
    return add_known(resolver, request->name, label, counter.unit, &found, err);
}

static bool has_flag(const struct event *event, enum encoding_flag flag)
{
    for (size_t i = 0; i < event->encoding_count; i++)
        if (event->encodings[i].flags & flag)
            return true;
    return false;
}

static bool has_event(const struct event_set *set, const char *name)
{
    for (size_t i = 0; i < set->event_count; i++)
        if (strcasecmp(set->events[i].name, name) == 0)
            return true;
    return false;
}

/* Whether an event string names a hardware counter, as those written for LIKWID do. */
static bool is_likwid_string(const struct event_resolver *resolver)
{
    for (size_t i = 0; !resolver->path && i < resolver->text.event_count; i++) {
        const char *counter = resolver->text.events[i].counter;
        if (counter && strncasecmp(counter, "SW", strlen("SW")) != 0)
            return true;
    }
    return false;
}

static bool is_in_a_formula(const struct group_text *text, const char *counter)
{
    for (size_t i = 0; i < text->metric_count; i++)
        if (metrics_mention(text->metrics[i].formula, counter))
            return true;
    return false;
}

/*
 * LIKWID always counts Intel's fixed counters, so its strings and formulas may rely on them. Some
 * of its formulas for other processors do so too: there an event `stands_for` the counter.
 */
static int add_fixed_counters(struct event_resolver *resolver, struct error *err)
{
    const struct event_table *table = &resolver->catalog->table;
    bool all = is_likwid_string(resolver);
    for (size_t i = 0; i < table->event_count; i++) {
        const struct definition *event = &table->events[i];
        char label[LABEL_SIZE];
        if (definition_get(event, "implied"))
            snprintf(label, sizeof label, "%s%s", event->class->name, definition_get(event, "at"));
        else if (!all && definition_get(event, "stands_for"))
            snprintf(label, sizeof label, "%s", definition_get(event, "stands_for"));
        else
            continue;
        bool wanted =
            all ? !has_event(resolver->set, event->name) : is_in_a_formula(&resolver->text, label);
        if (!wanted || is_taken(resolver, label))
            continue;
        struct found_event found = {.definition = *event};
        if (add_known(resolver, event->name, label, UNIT_ALL, &found, err) < 0)
            return -1;
        resolver->set->events[resolver->set->event_count - 1].is_implied = true;
    }
    return 0;
}

static bool is_slots(const struct event *event)
{
    return has_flag(event, ENCODING_SLOTS) || strcasecmp(event->name, SLOTS_EVENT) == 0;
}

/* Top-down events get the slots that lead them. On a counter TMA<n>, they are shares of those. */
static int add_slots(struct event_resolver *resolver, struct error *err)
{
    struct event_set *set = resolver->set;
    size_t slots = 0;
    bool needed = false;
    for (size_t i = 0; i < set->event_count; i++)
        needed |= set->events[i].share_of || has_flag(&set->events[i], ENCODING_TOPDOWN);
    while (slots < set->event_count && !is_slots(&set->events[slots]))
        slots++;
    bool in_table = event_table_find(&resolver->catalog->table, SLOTS_EVENT, NULL);
    if (needed && slots == set->event_count &&
        add_request(resolver, &(struct event_request){in_table ? SLOTS_EVENT : "slots"}, err) < 0)
        return -1;
    for (size_t i = 0; i < set->event_count; i++)
        if (set->events[i].share_of)
            set->events[i].share_of = (uint16_t)(ROW_EVENTS + slots);
    return 0;
}

static int read_text(struct event_resolver *resolver, const char *argument, struct error *err)
{
    long long smt;
    if (!resolver->path)
        return group_text_parse(&resolver->text, argument, resolver->catalog, err);
    if (group_text_read(&resolver->text, resolver->path, err) < 0)
        return -1;
    if (resolver->text.needs_smt_off && !resolver->catalog->target->on_paper &&
        sysfs_read_integer(&smt, "/sys/devices/system/cpu/smt/active") == 0 && smt)
        return error_set(err, "the group %s needs SMT to be off (REQUIRE_NOHT)", argument);
    return 0;
}

static int name_set(struct event_resolver *resolver, struct error *err)
{
    struct event_set *set = resolver->set;
    const char *file = resolver->path ? basename(resolver->path) : "Custom";
    const char *suffix = strrchr(file, '.');
    set->name = strndup(file, suffix && suffix > file ? (size_t)(suffix - file) : strlen(file));
    set->summary = strdup(resolver->text.summary ? resolver->text.summary : "");
    set->help = strdup(resolver->text.help ? resolver->text.help : "");
    return set->name && set->summary && set->help ? 0 : error_no_memory(err);
}

static int resolve_text(struct event_resolver *resolver, struct error *err)
{
    for (size_t i = 0; i < resolver->text.event_count; i++) {
        const struct event_request *request = &resolver->text.events[i];
        if (add_request(resolver, request, err) < 0)
            return resolver->path ? error_context(err, "%s:%zu", resolver->path, request->line)
                                  : -1;
    }
    if (add_fixed_counters(resolver, err) < 0 || add_slots(resolver, err) < 0 ||
        name_set(resolver, err) < 0)
        return -1;
    if (resolver->has_unknown) {
        *err = resolver->unknown;
        return RESOLVE_UNKNOWN;
    }
    return metrics_resolve(resolver->catalog, &resolver->text, resolver->path, resolver->set, err);
}

int resolve_argument(const struct catalog *catalog, const char *argument, struct event_set *set,
                     struct error *err)
{
    char path[PATH_MAX];
    struct event_resolver resolver = {.catalog = catalog, .set = set};
    if (catalog_find_group(catalog, argument, path))
        resolver.path = path;
    int status = read_text(&resolver, argument, err) < 0 ? -1 : resolve_text(&resolver, err);
    group_text_clear(&resolver.text);
    return status;
}
