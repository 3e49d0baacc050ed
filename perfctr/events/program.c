#include "perfctr/events/program.h"

#include "base/array.h"
#include "base/sysfs.h"
#include "perfctr/events/counter_options.h"
#include "result/reading/source.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_COUNTERS "this machine has no hardware counters (a virtual machine needs a virtual PMU)"
#define SET_REASON(event, ...) snprintf((event)->reason, sizeof(event)->reason, __VA_ARGS__)
#define SET_ABSENT(event, ...) ((event)->status = EVENT_ABSENT, SET_REASON(event, __VA_ARGS__))

enum { MEBIBYTE = 1 << 20, ARM_COMMON_EVENTS = 0x40 };
enum { SLOTS_UMASK = 0x04, FIRST_TOPDOWN_UMASK = 0x80, LAST_TOPDOWN_UMASK = 0x87 };

struct event_draft {
    const struct catalog *catalog;
    const struct definition *definition;
    const char *family, *options;
    int unit;
    double weight;
    struct event *event;
};

static const char *attribute(const struct event_draft *draft, const char *key)
{
    return definition_get(draft->definition, key);
}

/* The position of the attribute's value among `choices`; 0 if it has none of them. */
static int choice(const struct event_draft *draft, const char *key, const char *const *choices,
                  size_t count)
{
    const char *value = attribute(draft, key);
    for (size_t i = 1; value && i < count; i++)
        if (strcmp(value, choices[i]) == 0)
            return (int)i;
    return 0;
}

static bool is_small_core(const char *pmu)
{
    return strcmp(pmu, "cpu_atom") == 0 || strcmp(pmu, "cpu_lowpower") == 0;
}

const char *program_terms(const struct definition *definition, const char *pmu)
{
    if (is_small_core(pmu) && definition_get(definition, pmu))
        return definition_get(definition, pmu);
    bool has_event = !is_small_core(pmu) || definition_get(definition, "everywhere");
    return has_event ? definition_get(definition, "terms") : NULL;
}

/* Whether the class has a field for the term, as far as can be told without the kernel's PMU. */
static bool class_has_field(const struct definition *definition, const char *term)
{
    return strcmp(term, "event") == 0 || pmu_is_whole_word(term) ||
           definition_lists(definition, "fields", term) || counter_options_set(definition, term);
}

/* Refuses a term that the user wrote and `pmu` lacks, even if it is 0. NULL asks the class. */
static int check_written(const struct event_draft *draft, const struct pmu *pmu, struct error *err)
{
    const char *written = attribute(draft, "written");
    struct terms terms = {0};
    if (terms_parse(&terms, written ? written : "", err) < 0)
        return -1;
    for (size_t i = 0; i < terms.count; i++) {
        const char *term = terms.items[i].name;
        if (pmu ? !pmu_has_field(pmu, term) : !class_has_field(draft->definition, term))
            return error_set(err, "the PMU %s has no field '%s'",
                             pmu                                    ? pmu->name
                             : strcmp(draft->family, PMU_CORE) == 0 ? "of the cores"
                                                                    : draft->family,
                             term);
    }
    return 0;
}

static int make_setting(const struct event_draft *draft, const char *terms,
                        struct event_setting *setting, struct error *err)
{
    const char *written = attribute(draft, "written"), *layout = attribute(draft, "layout");
    *setting = (struct event_setting){0};
    if (terms_parse(&setting->terms, terms, err) < 0 ||
        terms_parse(&setting->terms, written ? written : "", err) < 0)
        return -1;
    if (layout && !attribute(draft, "type"))
        terms_split_config(&setting->terms, layout);
    return counter_options_apply(draft->definition, draft->options, setting, err);
}

static void explain(const struct event_draft *draft, const char *pmu, const struct terms *terms)
{
    char text[TERMS_TEXT_SIZE];
    long type = definition_number(draft->definition, "type", PERF_TYPE_RAW);
    terms_format(terms, text);
    strlist_add(&draft->event->explanation, type == PERF_TYPE_HARDWARE   ? "hardware"
                                            : type == PERF_TYPE_HW_CACHE ? "hw_cache"
                                                                         : pmu);
    strlist_add(&draft->event->explanation, text);
}

/* Shows how the PMUs that this architecture normally has would be programmed. */
static int explain_on_paper(const struct event_draft *draft, struct error *err)
{
    SCOPED(strlist_clear) struct strlist pmus = {0};
    const char *class_family = definition_get(draft->definition->class, "pmu");
    /* Where the machine has the PMU, that has judged the terms. */
    int status = pmu_list_next(&draft->catalog->pmus, draft->family, NULL)
                     ? 0
                     : check_written(draft, NULL, err);
    if (strcmp(draft->family, PMU_CORE) == 0)
        strlist_split(&pmus, definition_get(draft->catalog->core, "cores"), ",");
    else if (draft->unit >= 0 && !attribute(draft, "single") && class_family &&
             strcmp(class_family, draft->family) == 0)
        strlist_addf(&pmus, "%s_%d", draft->family, draft->unit);
    else
        strlist_add(&pmus, draft->family);
    for (size_t i = 0; i < pmus.count && status == 0; i++) {
        const char *terms = program_terms(draft->definition, pmus.items[i]);
        struct event_setting setting;
        if (terms && (status = make_setting(draft, terms, &setting, err)) == 0)
            explain(draft, pmus.items[i], &setting.terms);
        if (attribute(draft, "type"))
            break;
    }
    return status;
}

/*
 * An Arm PMU accepts any code, and reads 0 for one that it lacks. It does advertise the common
 * events; for the others, one that every real core has stands witness.
 */
static bool is_advertised(const struct event_draft *draft, const struct pmu *pmu,
                          const struct terms *terms)
{
    const char *needed = attribute(draft, attribute(draft, "energy") ? "alias" : "needs");
    const char *witness = attribute(draft, "witness");
    char name[64] = "";
    if (needed && !attribute(draft, pmu->name))
        return pmu_has_alias(pmu, needed);
    if (!witness || !*draft->definition->name || attribute(draft, "type"))
        return true;
    for (size_t i = 0; draft->definition->name[i] && i + 1 < sizeof name; i++)
        name[i] = (char)tolower((unsigned char)draft->definition->name[i]);
    return pmu_has_alias(pmu, terms_get(terms, "event") < ARM_COMMON_EVENTS ? name : witness);
}

/* The constraints follow from the code, so that they also hold for raw events. */
static uint32_t core_flags(const struct pmu *pmu, const struct terms *terms)
{
    uint64_t code = terms_get(terms, "event"), umask = terms_get(terms, "umask");
    if (terms_get(terms, "any"))
        return ENCODING_ANY_THREAD;
    if (code != 0 || umask < SLOTS_UMASK || !pmu_has_alias(pmu, "slots"))
        return 0;
    if (umask >= FIRST_TOPDOWN_UMASK && umask <= LAST_TOPDOWN_UMASK)
        return ENCODING_TOPDOWN;
    return umask == SLOTS_UMASK ? ENCODING_SLOTS : 0;
}

/* An event that counts units of so many bytes keeps that meaning, whatever the kernel's unit. */
static double alias_scale(const struct event_draft *draft, const struct pmu_alias *alias)
{
    long bytes = definition_number(draft->definition, "bytes", 0);
    if (!bytes)
        return alias->scale;
    return strcmp(alias->unit, "MiB") == 0 ? alias->scale * MEBIBYTE / (double)bytes : alias->scale;
}

/* A small core may count another event, of which each stands for several of the one in question. */
static double small_core_weight(const struct event_draft *draft, const char *pmu)
{
    char key[ENCODING_PMU_SIZE + sizeof "_weight"];
    snprintf(key, sizeof key, "%s_weight", pmu);
    return is_small_core(pmu) ? (double)definition_number(draft->definition, key, 1) : 1;
}

static struct event_encoding outline(const struct event_draft *draft, const struct pmu *pmu,
                                     const struct pmu_alias *alias,
                                     const struct event_setting *setting)
{
    long type = definition_number(draft->definition, "type", -1);
    struct event_encoding encoding = {
        .type = type < 0 ? pmu->type : (uint32_t)type,
        .flags = (pmu->core ? core_flags(pmu, &setting->terms) : 0) |
                 (alias->snapshot ? ENCODING_SNAPSHOT : 0),
        .capacity = pmu->shared ? (uint8_t)definition_number(draft->definition, "counters", 0) : 0,
        .scale = draft->weight * small_core_weight(draft, pmu->name) * alias_scale(draft, alias),
    };
    if (encoding.flags & ENCODING_TOPDOWN)
        encoding.topdown_kind =
            (uint8_t)(terms_get(&setting->terms, "umask") - FIRST_TOPDOWN_UMASK);
    memcpy(encoding.pmu, pmu->name, sizeof encoding.pmu);
    memcpy(encoding.cpus, pmu->cpus, sizeof encoding.cpus);
    if (attribute(draft, "energy") || strcmp(alias->unit, "Joules") == 0)
        encoding.flags |= ENCODING_ENERGY;
    if (pmu->core && type >= 0 && draft->catalog->pmus.core_count > 1)
        encoding.config = (uint64_t)pmu->type << 32; /* which kind of core a generic event is for */
    if (pmu->core || type == PERF_TYPE_SOFTWARE) {   /* other PMUs refuse these bits */
        encoding.exclude_kernel = !setting->kernel && !attribute(draft, "kernel");
        encoding.exclude_user = setting->kernel && !setting->user;
    }
    return encoding;
}

static int add_companions(const struct event_draft *draft, const struct pmu *pmu,
                          struct event_setting setting, struct error *err)
{
    struct event *event = draft->event;
    for (int kind = -1; kind < TOPDOWN_KINDS; kind++) {
        struct event_encoding *added = ARRAY_APPEND(event->companions, event->companion_count);
        if (!added)
            return error_no_memory(err);
        if (terms_set(&setting.terms, "umask", kind < 0 ? SLOTS_UMASK : FIRST_TOPDOWN_UMASK + kind,
                      err) < 0)
            return -1;
        *added = outline(draft, pmu, &(struct pmu_alias){.scale = 1}, &setting);
        if (pmu_encode(pmu, &setting.terms, added, err) < 0)
            return -1;
    }
    return 0;
}

/* Adds the encoding for one PMU, or leaves in the event's `reason` why there is none. */
static int program_pmu(const struct event_draft *draft, const struct pmu *pmu, struct error *err)
{
    struct event *event = draft->event;
    const char *alias_name = attribute(draft, "alias"),
               *terms = program_terms(draft->definition, pmu->name);
    struct pmu_alias alias = {.scale = 1};
    struct event_setting setting;

    if (terms && alias_name && pmu_read_alias(pmu, alias_name, &alias))
        terms = alias.terms;
    if (terms &&
        (make_setting(draft, terms, &setting, err) < 0 || check_written(draft, pmu, err) < 0))
        return -1;
    if (!terms || !is_advertised(draft, pmu, &setting.terms)) {
        SET_REASON(event, "the PMU %s does not offer the event", pmu->name);
        return 0;
    }
    struct event_encoding encoding = outline(draft, pmu, &alias, &setting);
    if (pmu_encode(pmu, &setting.terms, &encoding, err) < 0) {
        SET_REASON(event, "%.200s", err->message);
        const char *written = attribute(draft, "written");
        return written && *written ? -1 : 0;
    }
    if (ARRAY_PUSH(event->encodings, event->encoding_count, encoding) < 0)
        return error_no_memory(err);
    if (pmu->shared && event->scope == EVENT_THREAD)
        event->scope = EVENT_SOCKET;
    explain(draft, pmu->name, &setting.terms);
    return encoding.flags & ENCODING_TOPDOWN ? add_companions(draft, pmu, setting, err) : 0;
}

/* A guest may have a PMU for energy, but without even the package's. */
static bool is_hollow(const struct event_draft *draft, const struct pmu *pmu)
{
    return attribute(draft, "powercap") && !pmu_has_alias(pmu, "energy-pkg");
}

static int program_family(const struct event_draft *draft, struct error *err)
{
    const struct pmu_list *pmus = &draft->catalog->pmus;
    struct event *event = draft->event;
    size_t before = event->encoding_count;

    if (definition_number(draft->definition, "type", -1) == PERF_TYPE_SOFTWARE) {
        struct pmu software = {.name = "software"};
        memset(software.cpus, 0xff, sizeof software.cpus);
        return program_pmu(draft, &software, err);
    }
    const struct pmu *first = pmu_list_next(pmus, draft->family, NULL);
    for (const struct pmu *pmu = first; pmu; pmu = pmu_list_next(pmus, draft->family, pmu))
        if ((draft->unit < 0 || pmu_unit(pmus, draft->family, pmu) == draft->unit) &&
            program_pmu(draft, pmu, err) < 0)
            return -1;
    if (event->encoding_count > before)
        return 0;
    if (!pmus->core_count && (!first || attribute(draft, "instead") || is_hollow(draft, first)))
        SET_REASON(event, NO_COUNTERS);
    else if (!first)
        SET_REASON(event,
                   "the kernel has no PMU %s (it is too old, lacks the driver, or is a guest)",
                   draft->family);
    else if (!*event->reason)
        SET_REASON(event, "this machine has no such unit of %s", draft->family);
    return 0;
}

static struct event_draft start_job(const struct catalog *catalog,
                                    const struct definition *definition, const char *options,
                                    struct event *event)
{
    const char *family = definition_get(definition, "pmu");
    return (struct event_draft){catalog, definition, family ? family : PMU_CORE, options, UNIT_ALL,
                                1,       event};
}

/* Where a smaller model lacks a unit, its code may select another, which counts something else. */
static bool is_lacking(const struct event_draft *draft)
{
    const char *pattern = attribute(draft, "lacking");
    char cpuinfo[512];
    return pattern && !draft->catalog->target->on_paper &&
           sysfs_read(cpuinfo, sizeof cpuinfo, "/proc/cpuinfo") == 0 &&
           fnmatch(pattern, cpuinfo, FNM_EXTMATCH) == 0;
}

static int program_single(const struct event_draft *draft, struct error *err)
{
    struct event *event = draft->event;
    size_t before = event->encoding_count;
    event->not_in_model = is_lacking(draft);
    event->beyond_perf = attribute(draft, "absent");
    if (event->not_in_model)
        SET_ABSENT(event, "only larger models of this processor have the unit");
    else if (attribute(draft, "absent"))
        SET_ABSENT(event, "perf_event has no access to %s", draft->definition->name);
    else if (attribute(draft, "incomplete"))
        SET_ABSENT(event, "the kernel's tables lack the event's unit mask: give its terms");
    else if (attribute(draft, "foreign"))
        SET_ABSENT(event, "the event belongs to another processor");
    else if (attribute(draft, "placeholder"))
        event->status = EVENT_PLACEHOLDER;
    else if (!draft->catalog->target->on_paper && program_family(draft, err) < 0)
        return -1;
    if (event->encoding_count > before)
        return 0;
    if (event->status == EVENT_OK && !draft->catalog->target->on_paper)
        event->status = EVENT_ABSENT;
    return explain_on_paper(draft, err);
}

/* "2*A+B": the sum of other events, each with its weight. */
static int program_sum(const struct event_draft *draft, const char *sum, struct error *err)
{
    SCOPED(strlist_clear) struct strlist parts = {0};
    int status = strlist_split(&parts, sum, "+") < 0 ? error_no_memory(err) : 0;
    for (size_t i = 0; i < parts.count && status == 0; i++) {
        const char *star = strchr(parts.items[i], '*'), *name = star ? star + 1 : parts.items[i];
        const struct definition *definition = event_table_find(&draft->catalog->table, name, NULL);
        struct event_draft part =
            start_job(draft->catalog, definition, draft->options, draft->event);
        part.unit = draft->unit;
        part.weight = star ? (double)strtol(parts.items[i], NULL, 10) : 1;
        status = definition ? program_single(&part, err) : error_set(err, "no event %s", name);
        draft->event->is_general = parts.count == 1 && definition && attribute(&part, "side");
    }
    return status;
}

/* Sets the alternative of an msr event, which takes its place if the kernel lacks that. */
static int add_alternative(const struct event_draft *draft, struct strlist *notes,
                           struct error *err)
{
    const struct catalog *catalog = draft->catalog;
    const char *name = attribute(draft, "instead");
    struct event *event = draft->event, other = {0};
    struct event_draft stand_in =
        start_job(catalog, event_table_find(&catalog->table, name, NULL), "", &other);
    if (attribute(draft, "nominal"))
        stand_in.weight = catalog->target->clock_hz * 1e-9;
    if (!catalog->pmus.core_count || !stand_in.definition || stand_in.weight == 0)
        return 0;

    int status = program_single(&stand_in, err);
    if (status == 0 && other.status == EVENT_OK && event->status == EVENT_OK) {
        event->has_alternative = true;
        event->alternative = other.encodings[0];
    } else if (status == 0 && other.status == EVENT_OK) {
        struct event absent = *event;
        *event = other;
        other = absent;
        event->name = absent.name;
        event->counter = absent.counter;
        other.name = other.counter = NULL;
        strlist_add_once(notes, "the kernel does not offer APERF and MPERF: the clock comes from "
                                "the core's own events");
    }
    event_clear(&other);
    return status;
}

int program_event(const struct catalog *catalog, const struct definition *definition, int unit,
                  const char *options, struct event *event, struct strlist *notes,
                  struct error *err)
{
    static const char *const SCOPES[] = {"thread", "core", "llc", "socket"};
    static const char *const RUSAGE[] = {"", "time", "faults", "minor", "major", "switches"};
    struct event_draft draft = start_job(catalog, definition, options, event);
    const char *sum = attribute(&draft, "sum"), *powercap = attribute(&draft, "powercap");

    draft.unit = catalog_kernel_unit(catalog, definition, unit);
    event->scope = choice(&draft, "scope", SCOPES, ARRAY_LENGTH(SCOPES));
    event->rusage = choice(&draft, "rusage", RUSAGE, ARRAY_LENGTH(RUSAGE));
    snprintf(event->powercap, sizeof event->powercap, "%s", powercap ? powercap : "");
    if ((sum ? program_sum(&draft, sum, err) : program_single(&draft, err)) < 0 ||
        (attribute(&draft, "instead") && add_alternative(&draft, notes, err) < 0))
        return -1;
    event->is_general |= attribute(&draft, "side") != NULL;
    /* getrusage() cannot tell the kernel's share, except that it makes all the switches. */
    if (event->encoding_count && event->encodings->exclude_user &&
        event->rusage != EVENT_RUSAGE_SWITCHES)
        event->rusage = EVENT_RUSAGE_NONE;
    if (event->status == EVENT_OK && attribute(&draft, "unconfirmed"))
        strlist_add_once(notes, "%s has LIKWID's code, which the vendor's tables do not list",
                         definition->name);
    if (event->status != EVENT_OK) {
        event->encoding_count = 0;
    } else if (*event->reason && strcmp(draft.family, PMU_CORE) == 0) {
        strlist_add_once(notes, "some events exist on only one of this processor's kinds of core");
    }
    if (event->status != EVENT_ABSENT)
        SET_REASON(event, "%s",
                   event->status == EVENT_OK ? "" : "a placeholder, which counts nothing");
    return event->explanation.failed ? error_no_memory(err) : 0;
}

void event_clear(struct event *event)
{
    free(event->name);
    free(event->counter);
    free(event->encodings);
    free(event->companions);
    strlist_clear(&event->explanation);
}
