#include "perfctr/events/counter_options.h"

#include "base/array.h"
#include "base/strlist.h"

#include <stdio.h>
#include <string.h>

static const struct option {
    const char *spelling;
    const char *attribute; /* NULL if that is the spelling */
    int base;              /* of its value; 0 for a switch */
} OPTIONS[] = {
    {"EDGEDETECT"},
    {"INVERT"},
    {"ANYTHREAD"},
    {"IN_TRANS"},
    {"IN_TRANS_ABORTED"},
    {"OCC_EDGEDETECT"},
    {"OCC_INVERT"},
    {"KERNEL"},
    {"THRESHOLD", NULL, 16},
    {"MATCH0", NULL, 16},
    {"MATCH1", NULL, 16},
    {"MATCH2", NULL, 16},
    {"MATCH3", NULL, 16},
    {"MASK0", NULL, 16},
    {"MASK1", NULL, 16},
    {"MASK2", NULL, 16},
    {"MASK3", NULL, 16},
    {"OPCODE", NULL, 16},
    {"STATE", NULL, 16},
    {"NID", NULL, 16},
    {"TID", NULL, 16},
    {"CID", NULL, 16},
    {"SLICE", NULL, 16},
    {"OCCUPANCY", NULL, 16},
    {"OCC_FILTER", NULL, 16},
    {"CONFIG", NULL, 16},
    {"UMASK", NULL, 16},
    {"e", "EDGEDETECT"},
    {"i", "INVERT"},
    {"t", "ANYTHREAD"},
    {"c", "THRESHOLD", 10},
    {"u"},
    {"k"},
    {"uk", "KERNEL"},
    {"ku", "KERNEL"},
};

/* A single letter in upper case is left to libpfm4, where it may be a unit mask. */
static const struct option *find_option(const char *text, size_t length)
{
    size_t name_length = strcspn(text, "=");
    if (name_length < length)
        length = name_length;
    for (size_t i = 0; i < ARRAY_LENGTH(OPTIONS); i++)
        if (strlen(OPTIONS[i].spelling) == length &&
            (length == 1 ? strncmp : strncasecmp)(OPTIONS[i].spelling, text, length) == 0)
            return &OPTIONS[i];
    return NULL;
}

bool counter_option_known(const char *text, size_t length)
{
    return find_option(text, length);
}

bool counter_options_set(const struct definition *event, const char *term)
{
    for (size_t i = 0; i < ARRAY_LENGTH(OPTIONS); i++) {
        const char *target =
            OPTIONS[i].attribute ? NULL : definition_get(event, OPTIONS[i].spelling);
        if (target && strcspn(target, ":+-") == strlen(term) &&
            strncmp(target, term, strlen(term)) == 0)
            return true;
    }
    return false;
}

/*
 * `target` is TERM, then ":BITS" for a part of it, then "+TERM" for one that must not stay 0. Or it
 * is TERM, then "-TERM" for one that would overrule it.
 */
static int set_target(const char *target, uint64_t value, struct terms *terms, struct error *err)
{
    char name[TERM_NAME_SIZE];
    const char *bits = strchr(target, ':'), *companion = strchr(target, '+');
    const char *end = target + strcspn(target, ":+-");
    snprintf(name, sizeof name, "%.*s", (int)(end - target), target);
    uint64_t whole = terms_get(terms, name);
    if (!bits_deposit(&whole, bits ? bits + 1 : "0-63", value))
        return error_set(err, "the value is too large");
    if (terms_set(terms, name, whole, err) < 0)
        return -1;
    if (*end == '-')
        return terms_set(terms, end + 1, 0, err);
    if (companion && value && !terms_get(terms, companion + 1))
        return terms_set(terms, companion + 1, 1, err);
    return 0;
}

static int apply_option(const struct definition *event, const char *text,
                        struct event_setting *setting, struct error *err)
{
    const struct option *option = find_option(text, strlen(text));
    const char *digits = strchr(text, '=');
    uint64_t value = 1;
    if (!option)
        return error_set(err, "there is no such option");
    if (digits ? !terms_parse_value(digits + 1, option->base == 10 ? 10 : 16, &value)
               : option->base)
        return error_set(err, "it needs a %s value",
                         option->base == 10 ? "decimal" : "hexadecimal");

    const char *name = option->attribute ? option->attribute : option->spelling;
    bool both = strcmp(name, "KERNEL") == 0;
    if (both || strcmp(name, "u") == 0 || strcmp(name, "k") == 0) {
        setting->user |= value && (both || name[0] == 'u');
        setting->kernel |= value && (both || name[0] == 'k');
        return 0;
    }
    const char *target = definition_get(event, name);
    if (!target || definition_get(event, "type")) /* a generic event has no fields */
        return error_set(err, "the counters of this event do not have it");
    return set_target(target, value, &setting->terms, err);
}

int counter_options_apply(const struct definition *event, const char *options,
                          struct event_setting *setting, struct error *err)
{
    SCOPED(strlist_clear) struct strlist list = {0};
    if (strlist_split(&list, options, ":") < 0)
        return error_no_memory(err);
    for (size_t i = 0; i < list.count; i++)
        if (apply_option(event, list.items[i], setting, err) < 0)
            return error_context(err, "option '%s'", list.items[i]);
    return 0;
}
