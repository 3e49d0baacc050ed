#include "perfctr/events/pmu.h"

#include "base/array.h"
#include "base/number.h"
#include "base/sysfs.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEVICES "/sys/bus/event_source/devices"

enum { CPU_LIST_SIZE = 5 * ENCODING_MAX_CPUS };

/* Hybrid and Arm cores say which CPUs they serve. A server's hundreds of boxes are not asked. */
static bool is_core(const char *name)
{
    char text[8];
    return strcmp(name, "cpu") == 0 ||
           (strncmp(name, "uncore_", strlen("uncore_")) != 0 &&
            sysfs_read(text, sizeof text, DEVICES "/%s/cpus", name) == 0);
}

int pmu_list_read(struct pmu_list *list, struct error *err)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    sysfs_list(&names, DEVICES);
    for (size_t i = 0; i < names.count; i++) {
        struct pmu *pmu = ARRAY_APPEND(list->items, list->count);
        if (!pmu)
            return error_no_memory(err);
        snprintf(pmu->name, sizeof pmu->name, "%s", names.items[i]);
        pmu->core = is_core(pmu->name);
        list->core_count += pmu->core;
    }
    return names.failed ? error_no_memory(err) : 0;
}

void pmu_list_clear(struct pmu_list *list)
{
    free(list->items);
    *list = (struct pmu_list){0};
}

bool pmu_is_core_name(const char *name)
{
    return strcmp(name, PMU_CORE) == 0 || strcmp(name, "cpu") == 0 ||
           strncmp(name, "cpu_", strlen("cpu_")) == 0 || strncmp(name, "armv", strlen("armv")) == 0;
}

bool pmu_in_family(const char *name, const char *family)
{
    if (strchr(family, '*'))
        return fnmatch(family, name, 0) == 0;
    size_t length = strlen(family);
    if (strncmp(name, family, length) != 0)
        return false;
    const char *rest = name + length;
    return !*rest || (rest[0] == '_' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]);
}

static bool load(struct pmu *pmu)
{
    char cpus[CPU_LIST_SIZE];
    long long type;
    if (pmu->loaded)
        return true;
    if (sysfs_read_integer(&type, DEVICES "/%s/type", pmu->name) < 0)
        return false;
    pmu->type = (uint32_t)type;
    pmu->shared =
        !pmu->core && sysfs_read(cpus, sizeof cpus, DEVICES "/%s/cpumask", pmu->name) == 0;
    if (pmu->shared || sysfs_read(cpus, sizeof cpus, DEVICES "/%s/cpus", pmu->name) == 0)
        bits_parse(cpus, pmu->cpus, ENCODING_MAX_CPUS);
    else
        memset(pmu->cpus, 0xff, sizeof pmu->cpus);
    pmu->loaded = true;
    return true;
}

struct pmu *pmu_list_next(const struct pmu_list *list, const char *family,
                          const struct pmu *previous)
{
    for (size_t i = previous ? previous - list->items + 1 : 0; i < list->count; i++) {
        struct pmu *pmu = &list->items[i];
        bool wanted = !family || pmu_in_family(pmu->name, family) ||
                      (pmu->core && strcmp(family, PMU_CORE) == 0);
        if (wanted && load(pmu))
            return pmu;
    }
    return NULL;
}

static int suffix(const struct pmu *pmu, const char *family)
{
    const char *rest = pmu->name + strnlen(pmu->name, strlen(family));
    return *rest ? (int)strtol(rest + 1, NULL, 10) : 0;
}

static int position(const struct pmu_list *list, const char *family, const struct pmu *pmu)
{
    int count = 0;
    for (const struct pmu *other = NULL; (other = pmu_list_next(list, family, other)) != pmu;)
        count++;
    return count;
}

int pmu_unit(const struct pmu_list *list, const char *family, const struct pmu *pmu)
{
    if (strchr(family, '*'))
        return position(list, family, pmu);
    const struct pmu *lowest = pmu_list_next(list, family, NULL), *first = lowest;
    while (first && memcmp(first->cpus, pmu->cpus, sizeof pmu->cpus) != 0)
        first = pmu_list_next(list, family, first);
    return suffix(pmu, family) - (first && first != lowest ? suffix(first, family) : 0);
}

static bool read_alias_file(const struct pmu *pmu, const char *name, const char *extension,
                            char *text, size_t size)
{
    return !strpbrk(name, "./") &&
           sysfs_read(text, size, DEVICES "/%s/events/%s%s", pmu->name, name, extension) == 0;
}

bool pmu_has_alias(const struct pmu *pmu, const char *name)
{
    char text[8];
    return read_alias_file(pmu, name, "", text, sizeof text);
}

bool pmu_read_alias(const struct pmu *pmu, const char *name, struct pmu_alias *alias)
{
    struct error ignored;
    char text[96];
    *alias = (struct pmu_alias){.scale = 1};
    if (!read_alias_file(pmu, name, "", alias->terms, sizeof alias->terms))
        return false;
    read_alias_file(pmu, name, ".unit", alias->unit, sizeof alias->unit);
    alias->snapshot = read_alias_file(pmu, name, ".snapshot", text, sizeof text);
    return !read_alias_file(pmu, name, ".scale", text, sizeof text) ||
           number_parse_real(text, &alias->scale, &ignored) == 0;
}

static uint64_t *config_word(struct event_encoding *encoding, const char *name)
{
    if (strcmp(name, "config") == 0)
        return &encoding->config;
    if (strcmp(name, "config1") == 0)
        return &encoding->config1;
    return strcmp(name, "config2") == 0 ? &encoding->config2 : NULL;
}

bool pmu_is_whole_word(const char *term)
{
    return config_word(&(struct event_encoding){0}, term);
}

bool pmu_has_field(const struct pmu *pmu, const char *term)
{
    char format[8];
    return pmu_is_whole_word(term) ||
           sysfs_read(format, sizeof format, DEVICES "/%s/format/%s", pmu->name, term) == 0;
}

static int encode_field(const struct pmu *pmu, const struct term *term,
                        struct event_encoding *encoding, struct error *err)
{
    char format[128], *bits = format;
    uint64_t *word = NULL, field = 0;
    if (sysfs_read(format, sizeof format, DEVICES "/%s/format/%s", pmu->name, term->name) == 0)
        word = config_word(encoding, strsep(&bits, ":"));
    if (!word || !bits)
        return error_set(err, "the PMU %s has no field '%s'", pmu->name, term->name);
    if (!bits_deposit(&field, bits, term->value))
        return error_set(err, "0x%" PRIx64 " does not fit the field '%s' of the PMU %s",
                         term->value, term->name, pmu->name);
    *word |= field;
    return 0;
}

int pmu_encode(const struct pmu *pmu, const struct terms *terms, struct event_encoding *encoding,
               struct error *err)
{
    for (size_t i = 0; i < terms->count; i++) {
        const struct term *term = &terms->items[i];
        uint64_t *word = config_word(encoding, term->name);
        if (word)
            *word |= term->value;
        else if (term->value && encode_field(pmu, term, encoding, err) < 0)
            return -1;
    }
    return 0;
}
