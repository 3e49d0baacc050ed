/* -e and -E. */
#include "perfctr/events/listing.h"

#include "base/keyset.h"
#include "perfctr/events/lookup.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

struct event_listing {
    const struct catalog *catalog;
    const char *pattern; /* NULL for all */
    struct strlist events, counters;
    struct keyset classes; /* those that the listed events use */
    struct keyset names;   /* of the listed events, each with its PMU */
};

/* ", EDGEDETECT|THRESHOLD": the attributes in upper case. */
static void format_options(const struct definition *class, char *text, size_t size)
{
    size_t used = snprintf(text, size, "%s", definition_get(class, "modes") ? ", KERNEL" : "");
    for (const char *word = NULL; used < size && (word = definition_next(class, word));)
        if (isupper((unsigned char)word[0]))
            used += snprintf(text + used, size - used, "%s%.*s", used ? "|" : ", ",
                             (int)strcspn(word, "="), word);
}

static void add_class(struct event_listing *listing, const struct definition *class)
{
    const char *pmu = definition_get(class, "pmu");
    int count = (int)definition_number(class, "counters", 0);
    int units = (int)definition_number(class, "units", 0);
    int present = units ? catalog_unit_limit(listing->catalog, class) : 0;
    char rest[512];

    int used = snprintf(rest, sizeof rest, "%s counter", pmu ? pmu : PMU_CORE);
    format_options(class, rest + used, sizeof rest - used);
    if (!count)
        strlist_addf(&listing->counters, "%s, %s", class->name, rest);
    for (int i = 0; i < count && !units; i++)
        strlist_addf(&listing->counters, "%s%d, %s", class->name, i, rest);
    for (int i = 0; i < count * (present ? present : units); i++)
        strlist_addf(&listing->counters, "%s%dC%d, %s", class->name, i / count, i % count, rest);
}

/* `text` are its terms. Of two events with one name and class, the first is the one that is used.
 */
static void add_line(struct event_listing *listing, const char *name, const char *text,
                     const struct definition *event, const struct definition *class)
{
    const char *place = definition_get(event, "at"), *layout = definition_get(event, "layout");
    const char *pmu = definition_get(class, "pmu");
    char key[LISTED_NAME_SIZE + ENCODING_PMU_SIZE];
    struct terms terms = {0};
    struct error ignored;
    snprintf(key, sizeof key, "%s %s", name, pmu ? pmu : "");
    if (!class || terms_parse(&terms, text ? text : "", &ignored) < 0 ||
        keyset_add(&listing->names, key, strlen(key)) < 0 || !listing->names.added)
        return;
    if (layout && !definition_get(event, "type"))
        terms_split_config(&terms, layout);
    strlist_addf(&listing->events, "%s, 0x%" PRIX64 ", 0x%" PRIX64 ", %s%s", name,
                 terms_get(&terms, "event") | terms_get(&terms, "config"),
                 terms_get(&terms, "umask"), class->name, place ? place : "");
    keyset_add(&listing->classes, class->name, strlen(class->name));
}

static void add_event(struct event_listing *listing, const char *name,
                      const struct definition *event)
{
    const char *text = definition_get(event, "terms");
    if (!text || !*text)
        text = definition_get(event, "cpu_atom"); /* only E-cores have it */
    add_line(listing, name, text, event, event->class);
}

static bool is_wanted(const struct event_listing *listing, const char *name)
{
    for (const char *rest = name; listing->pattern && *rest; rest++)
        if (event_name_after(rest, listing->pattern))
            return true;
    return !listing->pattern;
}

/* They appear as LIKWID spells them, and are also found by the vendor's spelling. */
static void add_published_events(struct event_listing *listing)
{
    const struct catalog *catalog = listing->catalog;
    for (const struct listed_event *event = NULL; (event = published_next(catalog, event));) {
        char name[LISTED_NAME_SIZE], terms[LISTED_TERMS_SIZE];
        snprintf(name, sizeof name, "%s%s", event->prefix, event->name);
        if (!is_wanted(listing, name))
            continue;
        listed_short_name(event, name);
        listed_terms(event, terms);
        add_line(listing, name, terms, NULL, published_class(catalog, event));
    }
}

/* They appear as LIKWID spells them, which resolves too. */
static void add_libpfm_events(struct event_listing *listing)
{
    const struct catalog *catalog = listing->catalog;
    SCOPED(strlist_clear) struct strlist names = {0};
    lookup_list_libpfm(catalog, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *name = names.items[i], *colon = strchr(name, ':');
        struct found_event found;
        if (colon)
            *colon = '_';
        if (is_wanted(listing, name) && !event_table_find(&catalog->table, name, NULL) &&
            lookup_event(catalog, name, NULL, &found))
            add_event(listing, name, &found.definition);
    }
}

/* Other names in lower case are perf's, which scripts that read LIKWID's lists do not expect. */
static void add_table_event(struct event_listing *listing, const struct definition *event)
{
    const char *others = definition_get(event, "also");
    SCOPED(strlist_clear) struct strlist names = {0};
    strlist_add(&names, event->name);
    strlist_split(&names, others ? others : "", ",");
    for (size_t i = 0; i < names.count; i++)
        if (isupper((unsigned char)names.items[i][0]) && is_wanted(listing, names.items[i]))
            add_event(listing, names.items[i], event);
}

static void gather(struct event_listing *listing)
{
    const struct event_table *table = &listing->catalog->table;
    for (size_t i = 0; i < table->event_count; i++)
        add_table_event(listing, &table->events[i]);
    add_published_events(listing);
    add_libpfm_events(listing);
    for (size_t i = 0; i < table->class_count; i++) {
        const struct definition *class = &table->classes[i];
        if (!listing->pattern ||
            keyset_find(&listing->classes, class->name, strlen(class->name)) >= 0)
            add_class(listing, class);
    }
}

static void write_lines(const struct strlist *lines, FILE *out)
{
    for (size_t i = 0; i < lines->count; i++)
        fprintf(out, "%s\n", lines->items[i]);
}

static void write_listing(const struct event_listing *listing, FILE *out)
{
    if (listing->pattern) {
        fprintf(out, "Found %zu event(s) with search key %s:\n", listing->events.count,
                listing->pattern);
        write_lines(&listing->events, out);
        fputs("\nUsable counter(s) for above event(s):\n", out);
        write_lines(&listing->counters, out);
        return;
    }
    fprintf(out, "This architecture has %zu counters.\n", listing->counters.count);
    fputs("Counter tags(name, type<, options>):\n", out);
    write_lines(&listing->counters, out);
    fprintf(out, "\n\n\nThis architecture has %zu events.\n", listing->events.count);
    fputs("Event tags (tag, id, umask, counters<, options>):\n", out);
    write_lines(&listing->events, out);
}

int listing_events(const struct event_target *target, const char *pattern, FILE *out,
                   struct error *err)
{
    SCOPED(catalog_close) struct catalog catalog = {0};
    struct event_listing listing = {.catalog = &catalog, .pattern = pattern};
    if (catalog_open(&catalog, target, err) < 0)
        return -1;
    if (published_failure(&catalog))
        return error_set(err, "%s", published_failure(&catalog));
    gather(&listing);
    int status = listing.events.failed || listing.counters.failed ? error_no_memory(err) : 0;
    if (status == 0)
        write_listing(&listing, out);
    strlist_clear(&listing.events);
    strlist_clear(&listing.counters);
    keyset_clear(&listing.classes);
    keyset_clear(&listing.names);
    return status;
}
