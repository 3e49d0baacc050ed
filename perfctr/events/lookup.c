#include "perfctr/events/lookup.h"

#include "perfctr/events/counter_options.h"
#include "perfctr/events/libpfm.h"
#include "perfctr/events/program.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = GROUP_WORD_LIMIT + 1, LONGEST_LIBPFM_EVENT = 64 };

/* Makes up the definition of an event of `pmu` that the table lacks. Yields true. */
PRINTF_LIKE(4)
static bool define(const struct catalog *catalog, struct found_event *found, const char *pmu,
                   const char *format, ...)
{
    va_list arguments;
    int used = snprintf(found->words, sizeof found->words, "pmu=%.*s ", ENCODING_PMU_SIZE, pmu);
    va_start(arguments, format);
    vsnprintf(found->words + used, sizeof found->words - used, format, arguments);
    va_end(arguments);
    found->definition =
        (struct definition){.name = "", .class = catalog_class_of_pmu(catalog, pmu)};
    definition_set_words(&found->definition, found->words);
    return true;
}

/* The table's event that the kernel calls `alias`, in `pmu` unless that is NULL. */
static const struct definition *table_alias(const struct catalog *catalog, const char *pmu,
                                            const char *alias)
{
    for (size_t i = 0; i < catalog->table.event_count; i++) {
        const struct definition *event = &catalog->table.events[i];
        const char *name = definition_get(event, "alias");
        if (name && strcmp(name, alias) == 0 &&
            (!pmu || pmu_in_family(pmu, definition_get(event, "pmu"))))
            return event;
    }
    return NULL;
}

static const struct pmu *pmu_with_alias(const struct catalog *catalog, const char *family,
                                        const char *alias)
{
    const struct pmu *pmu = pmu_list_next(&catalog->pmus, family, NULL);
    while (pmu && !pmu_has_alias(pmu, alias))
        pmu = pmu_list_next(&catalog->pmus, family, pmu);
    return pmu;
}

/* A kernel alias in `family`, or in any for NULL. `extra` are further terms. */
static bool find_alias(const struct catalog *catalog, const char *family, const char *alias,
                       const char *extra, struct found_event *found)
{
    const struct definition *known = table_alias(catalog, family, alias);
    const struct pmu *pmu = pmu_with_alias(catalog, family, alias);
    char own_family[ENCODING_PMU_SIZE];
    if (!known && !pmu)
        return false;
    if (!family) {
        snprintf(own_family, sizeof own_family, "%s",
                 !pmu        ? definition_get(known, "pmu")
                 : pmu->core ? PMU_CORE
                             : pmu->name);
        char *number = strrchr(own_family, '_');
        if (number && !number[1 + strspn(number + 1, "0123456789")])
            *number = '\0';
        family = own_family;
    }
    const char *terms = known ? definition_get(known, "terms") : "";
    const char *powercap = known ? definition_get(known, "powercap") : NULL;
    return define(catalog, found, family, "alias=%s needs=%s terms=%s written=%s everywhere%s%s",
                  alias, alias, terms, extra, powercap ? " powercap=" : "",
                  powercap ? powercap : "");
}

/*
 * The table's event gives way to the vendor's if it is another unit's than the counter. So it does
 * for the vendor's spelling on a hybrid processor, where the table may have it for P-cores only.
 */
static bool gives_way(const struct catalog *catalog, const struct definition *event,
                      const char *name, const struct definition *class)
{
    if (definition_get(class, "scope"))
        return !definitions_share_pmu(event->class, class);
    return event->class == catalog->core && strchr(name, '.') &&
           strchr(definition_get(catalog->core, "cores"), ',');
}

/* The event of the table or of the vendor. It may be kept in `found`. */
static const struct definition *find_named(const struct catalog *catalog, const char *name,
                                           const struct definition *class,
                                           struct found_event *found)
{
    const struct definition *own = event_table_find(&catalog->table, name, class);
    if (own && !gives_way(catalog, own, name, class))
        return own;
    return published_find(catalog, name, class, &found->published) ? &found->published.definition
                                                                   : own;
}

static bool is_of_pmu(const struct definition *event, const char *pmu)
{
    const char *family = definition_get(event, "pmu");
    if (family)
        return pmu_in_family(pmu, family);
    return pmu_is_core_name(pmu) && (strcmp(pmu, PMU_CORE) == 0 || definition_get(event, "sum") ||
                                     program_terms(event, pmu));
}

/* PMU/NAME,TERMS/. `extra` are the terms. */
static bool find_named_in(const struct catalog *catalog, const char *pmu, const char *name,
                          const char *extra, struct found_event *found)
{
    const struct definition *class = catalog_class_of_pmu(catalog, pmu);
    const struct definition *event = find_named(catalog, name, class, found);
    if (event && !is_of_pmu(event, pmu) && published_find(catalog, name, class, &found->published))
        event = &found->published.definition;
    if (!event || !is_of_pmu(event, pmu))
        return false;
    define(catalog, found, pmu, "written=%s", extra);
    found->definition.name = event->name;
    found->definition.class = event;
    return true;
}

/* Whether the machine or the architecture has the PMU. Arm's cores have many names. */
static bool is_known_pmu(const struct catalog *catalog, const char *pmu)
{
    if (strncmp(pmu, "cpu_", strlen("cpu_")) == 0 && catalog->target->on_paper)
        return definition_lists(catalog->core, "cores", pmu);
    return catalog_class_of_pmu(catalog, pmu) || pmu_list_next(&catalog->pmus, pmu, NULL);
}

/* PMU/TERMS/MODIFIERS, where the first term may be an alias or an event's name. */
static bool find_terms(const struct catalog *catalog, char *name, struct found_event *found)
{
    const char *pmu = strsep(&name, "/");
    char *terms = strsep(&name, "/"), first[NAME_SIZE];
    if (!name || !*terms)
        return false;
    if (*name) {
        size_t used = strlen(found->options);
        snprintf(found->options + used, sizeof found->options - used, ":%s", name);
    }
    if (strcmp(pmu, "cpu") == 0)
        pmu = PMU_CORE;
    size_t length = strcspn(terms, ",");
    snprintf(first, sizeof first, "%.*s", (int)length, terms);
    if (find_alias(catalog, pmu, first, terms + length, found))
        return true;
    if (!is_known_pmu(catalog, pmu))
        return false;
    if (!strchr(first, '=') && find_named_in(catalog, pmu, first, terms + length, found))
        return true;
    return strchr(terms, '=') && define(catalog, found, pmu, "terms= written=%s everywhere", terms);
}

static bool find_raw(const struct catalog *catalog, const char *name, struct found_event *found)
{
    uint64_t config;
    return name[0] == 'r' && terms_parse_value(name + 1, 16, &config) &&
           define(catalog, found, PMU_CORE, "terms=config=0x%" PRIx64 " everywhere", config);
}

static bool define_from_libpfm(const struct catalog *catalog, const struct libpfm_event *event,
                               struct found_event *found)
{
    const char *own_model = definition_get(catalog->core, "libpfm");
    char terms[64];
    snprintf(terms, sizeof terms, "terms=config=0x%" PRIx64 ",config1=0x%" PRIx64, event->config,
             event->config1);
    if (event->core) {
        /* Another model's code would count something else here. */
        bool ours = (own_model && strcmp(event->model, own_model) == 0) ||
                    (event->detected && !catalog->target->on_paper);
        return define(catalog, found, PMU_CORE, "%s%s", terms, ours ? "" : " foreign");
    }
    if (event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE)
        return define(catalog, found, PMU_CORE, "%s type=%u everywhere", terms, event->type);
    if (event->type == PERF_TYPE_SOFTWARE) {
        for (size_t i = 0; i < catalog->table.event_count; i++) {
            found->definition = catalog->table.events[i];
            const char *own = definition_get(&found->definition, "terms");
            struct terms parsed = {0};
            struct error ignored;
            if (definition_number(&found->definition, "type", -1) == PERF_TYPE_SOFTWARE && own &&
                terms_parse(&parsed, own, &ignored) == 0 &&
                terms_get(&parsed, "config") == event->config)
                return true;
        }
        return false;
    }
    /* The library falls back on the cores' type for a PMU that the kernel lacks. */
    for (const struct pmu *pmu = NULL; (pmu = pmu_list_next(&catalog->pmus, NULL, pmu));)
        if (pmu->type == event->type && event->type != PERF_TYPE_RAW && event->detected)
            return define(catalog, found, pmu->name, "%s", terms);
    return define(catalog, found, event->model, "%s", terms);
}

/* `mask` is NULL, or one that the event must have. */
static bool encode_libpfm(const char *name, const char *mask, struct libpfm_event *event)
{
    char full[3 * NAME_SIZE];
    snprintf(full, sizeof full, "%s%s%s", name, mask ? ":" : "", mask ? mask : "");
    return (!mask || libpfm_has_mask(name, mask)) && libpfm_encode(full, event);
}

static bool ask_libpfm(const struct catalog *catalog, const char *name, const char *mask,
                       struct found_event *found)
{
    const char *model = definition_get(catalog->core, "libpfm");
    struct libpfm_event event;
    char full[2 * NAME_SIZE];
    snprintf(full, sizeof full, "%s::%s", model ? model : "", name);
    if (model && !strstr(name, "::") && encode_libpfm(full, mask, &event))
        return define_from_libpfm(catalog, &event, found);
    if (!encode_libpfm(name, mask, &event))
        return false;
    /*
     * For a name without a model, the library tries all of them. Only the kernel's own events and
     * this machine's count then; and on paper, the machine that we happen to run on has no say.
     */
    bool is_ours = event.type == PERF_TYPE_HARDWARE || event.type == PERF_TYPE_HW_CACHE ||
                   event.type == PERF_TYPE_SOFTWARE ||
                   (!catalog->target->on_paper && (event.detected || event.core));
    return (strstr(name, "::") || is_ours) && define_from_libpfm(catalog, &event, found);
}

/*
 * LIKWID joins an event and its unit mask with "_", where libpfm4 has ":". The rest must be a mask,
 * or else the "_I" of L2_LINES_IN_I would be read as the modifier that inverts L2_LINES_IN.
 */
static bool find_libpfm(const struct catalog *catalog, char *name, struct found_event *found)
{
    if (strchr(name, ','))
        return false;
    if (ask_libpfm(catalog, name, NULL, found))
        return true;
    for (size_t i = strchr(name, ':') ? 0 : strnlen(name, LONGEST_LIBPFM_EVENT); i-- > 0;) {
        if (name[i] != '_')
            continue;
        name[i] = '\0';
        if (ask_libpfm(catalog, name, name + i + 1, found))
            return true;
        name[i] = '_';
    }
    return false;
}

static bool find_by_name(const struct catalog *catalog, const char *name,
                         const struct definition *class, struct found_event *found)
{
    /* We overrule libpfm4 under its names too, as it misencodes some events. */
    const char *model = definition_get(catalog->core, "libpfm"), *colons = strstr(name, "::");
    if (model && colons == name + strnlen(name, strlen(model)) &&
        strncasecmp(name, model, strlen(model)) == 0)
        name = colons + 2;
    if (class && strcasecmp(name, "GENERIC_EVENT") == 0) {
        found->definition =
            (struct definition){"", class, "terms=event=0", strlen("terms=event=0")};
        return true;
    }
    const struct definition *event = find_named(catalog, name, class, found);
    if (event)
        found->definition = *event;
    return event;
}

/* Moves the options at the end of `name` to `options`. */
static void split_options(char *name, char options[static NAME_SIZE])
{
    size_t end = strlen(name);
    for (char *colon; (colon = memrchr(name, ':', end)) &&
                      counter_option_known(colon + 1, name + end - colon - 1);)
        end = colon - name;
    snprintf(options, NAME_SIZE, "%s", name + end);
    name[end] = '\0';
}

bool lookup_event(const struct catalog *catalog, const char *name, const struct definition *class,
                  struct found_event *found)
{
    char bare[NAME_SIZE];
    snprintf(bare, sizeof bare, "%s", name);
    split_options(bare, found->options);
    if (strchr(bare, '/'))
        return find_terms(catalog, bare, found);
    if (!*bare)
        return false;
    /* Without the vendor's list, libpfm4 would answer for the names that it misencodes. */
    return find_raw(catalog, bare, found) || find_by_name(catalog, bare, class, found) ||
           find_alias(catalog, NULL, bare, "", found) ||
           (!published_failure(catalog) && find_libpfm(catalog, bare, found));
}

void lookup_list_libpfm(const struct catalog *catalog, struct strlist *names)
{
    const char *model = definition_get(catalog->core, "libpfm");
    if (model || !catalog->target->on_paper)
        libpfm_list(model, names);
}
