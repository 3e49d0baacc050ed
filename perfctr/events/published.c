#include "perfctr/events/published.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *const FOLDERS[] = {[LIST_VENDOR] = "vendor", [LIST_SPELLINGS] = "spellings"};

static int read_lists(const struct catalog *catalog, struct catalog_lists *lazy)
{
    const char *model = definition_get(catalog->core, "tables");
    for (int i = 0; model && i < LIST_COUNT; i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/events/%s/%s.txt", catalog->data_folder, FOLDERS[i],
                     model) >= (int)sizeof path)
            return error_system(&lazy->failure, ENAMETOOLONG, "the folder of the events");
        if (name_list_open(&lazy->lists[i], path, &lazy->failure) < 0 &&
            (i == LIST_VENDOR || lazy->failure.code != ENOENT))
            return -1;
    }
    return 0;
}

const char *published_failure(const struct catalog *catalog)
{
    struct catalog_lists *lazy = catalog->lazy;
    if (!lazy->tried)
        lazy->failed = read_lists(catalog, lazy) < 0;
    lazy->tried = true;
    return lazy->failed ? lazy->failure.message : NULL;
}

static bool is_spelling(const struct catalog *catalog, const struct listed_event *event)
{
    const struct name_list *list = &catalog->lazy->lists[LIST_SPELLINGS];
    return (uintptr_t)event - (uintptr_t)list->events < list->count * sizeof *event;
}

const struct listed_event *published_next(const struct catalog *catalog,
                                          const struct listed_event *previous)
{
    if (!previous && published_failure(catalog))
        return NULL;
    const struct name_list *lists = catalog->lazy->lists;
    int list = previous && is_spelling(catalog, previous) ? LIST_SPELLINGS : LIST_VENDOR;
    size_t index = previous ? previous - lists[list].events + 1 : 0;
    for (; list < LIST_COUNT; list++, index = 0)
        if (index < lists[list].count)
            return &lists[list].events[index];
    return NULL;
}

const struct definition *published_class(const struct catalog *catalog,
                                         const struct listed_event *event)
{
    return catalog_class_of_pmu(catalog, event->pmu);
}

static bool has_short_name(const struct listed_event *event, const char *name)
{
    const char *rest = event_name_after(name, event->name);
    return rest && !*rest;
}

static bool has_full_name(const struct listed_event *event, const char *name)
{
    const char *rest = event_name_after(name, event->prefix);
    return rest && has_short_name(event, rest);
}

static bool has_name(const struct listed_event *event, const char *name)
{
    return has_short_name(event, name) || has_full_name(event, name);
}

static const struct listed_event *choose(const struct catalog *catalog, const char *name,
                                         const struct definition *class)
{
    const char *unit = definition_get(class, "scope") ? definition_get(class, "pmu") : NULL;
    const struct listed_event *by_full_name = NULL, *by_short_name = NULL;
    bool is_ambiguous = false;
    for (const struct listed_event *event = NULL; (event = published_next(catalog, event));) {
        if (!has_name(event, name))
            continue;
        if (unit ? pmu_in_family(event->pmu, unit) : pmu_is_core_name(event->pmu))
            return event;
        if ((has_full_name(event, name) && !is_spelling(catalog, event)) ||
            strcmp(event->pmu, LISTED_NO_PMU) == 0)
            by_full_name = by_full_name ? by_full_name : event;
        else if (!by_short_name)
            by_short_name = event;
        else
            is_ambiguous |= strcmp(by_short_name->pmu, event->pmu) != 0;
    }
    return by_full_name ? by_full_name : unit || is_ambiguous ? NULL : by_short_name;
}

/* Each kind of core has its own line, the first of which counts. */
static void write_core_words(const struct catalog *catalog, const struct listed_event *first,
                             char words[static PUBLISHED_WORDS_SIZE])
{
    size_t used = strlen(words);
    for (const struct listed_event *event = first; event; event = published_next(catalog, event)) {
        char terms[LISTED_TERMS_SIZE];
        if (!has_short_name(event, first->name) || !pmu_is_core_name(event->pmu) ||
            used >= PUBLISHED_WORDS_SIZE)
            continue;
        listed_terms(event, terms);
        used += snprintf(words + used, PUBLISHED_WORDS_SIZE - used, " %s=%s",
                         strcmp(event->pmu, "cpu") == 0 ? "terms" : event->pmu, terms);
    }
}

/* Two classes may stand for one PMU. The counter's own tells which unit is meant. */
static const struct definition *choose_class(const struct catalog *catalog,
                                             const struct listed_event *event,
                                             const struct definition *class)
{
    const char *family = definition_get(class, "pmu");
    return family && pmu_in_family(event->pmu, family) ? class : published_class(catalog, event);
}

bool published_find(const struct catalog *catalog, const char *name, const struct definition *class,
                    struct published_event *found)
{
    const struct listed_event *event = choose(catalog, name, class);
    char terms[LISTED_TERMS_SIZE];
    if (!event)
        return false;
    size_t used = snprintf(found->words, sizeof found->words, "%s", event->doubt);
    listed_terms(event, terms);
    if (pmu_is_core_name(event->pmu))
        write_core_words(catalog, event, found->words);
    else if (strcmp(event->pmu, LISTED_NO_PMU) == 0)
        snprintf(found->words + used, sizeof found->words - used, " absent");
    else
        snprintf(found->words + used, sizeof found->words - used, " pmu=%.*s terms=%s",
                 ENCODING_PMU_SIZE, event->pmu, terms);
    found->definition =
        (struct definition){.name = event->name, .class = choose_class(catalog, event, class)};
    definition_set_words(&found->definition, found->words);
    return true;
}

void published_list_places(const struct catalog *catalog, const char *name, struct strlist *places)
{
    for (const struct listed_event *event = NULL; (event = published_next(catalog, event));) {
        if (!has_name(event, name))
            continue;
        const struct definition *class = published_class(catalog, event);
        strlist_add_once(places, "%s", class ? class->name : event->pmu);
    }
}

void published_list_names(const struct catalog *catalog, bool as_vendor, struct strlist *names)
{
    for (const struct listed_event *event = NULL; (event = published_next(catalog, event));) {
        char name[LISTED_NAME_SIZE];
        listed_short_name(event, name);
        strlist_addf(names, "%s%s", as_vendor ? event->prefix : "", as_vendor ? event->name : name);
    }
}
