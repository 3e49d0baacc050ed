/* The XML on the second line of a profile file. It has one fixed shape. */
#include "base/array.h"
#include "base/number.h"
#include "base/secrets.h"
#include "base/text.h"
#include "result/live/keys.h"
#include "result/loops.h"
#include "result/sampled.h"
#include "result/tau/file.h"
#include "result/waits/format.h"

#include <stdlib.h>
#include <string.h>

enum { NOTABLE_COST_PERCENT = 5 };

static bool skip(const char **at, const char *text)
{
    bool found = strncmp(*at, text, strlen(text)) == 0;
    if (found)
        *at += strlen(text);
    return found;
}

static char take_character(const char **at)
{
    static const char *const entities[] = {"&lt;",   "&gt;",  "&amp;", "&quot;",
                                           "&apos;", "&#xa;", "&#xd;", "&#x9;"};
    for (size_t i = 0; **at == '&' && i < ARRAY_LENGTH(entities); i++)
        if (skip(at, entities[i]))
            return "<>&\"'\n\r\t"[i];
    return *(*at)++;
}

/* Decodes the content of the next `opening` element into `text`; false if there is none. */
static bool take_content(const char **at, const char *opening, char *text)
{
    if (!(*at = strstr(*at, opening)))
        return false;
    *at += strlen(opening);
    if (skip(at, "<![CDATA["))
        while (**at && !skip(at, "]]>"))
            *text++ = *(*at)++;
    else
        while (**at && **at != '<')
            *text++ = take_character(at);
    *text = '\0';
    return true;
}

int tau_file_metadata(const struct tau_file *file, struct strlist *pairs, struct error *err)
{
    const char *at = file->metadata;
    if (!at)
        return strlist_extend(pairs, &file->pairs) < 0 ? error_no_memory(err) : 0;
    size_t size = strlen(at) + 1;
    char *key = malloc(2 * size);
    if (!key)
        return error_no_memory(err);
    while (take_content(&at, "<name>", key) && take_content(&at, "<value>", key + size)) {
        strlist_add(pairs, key);
        strlist_add(pairs, key + size);
    }
    free(key);
    secrets_hide_pairs(pairs);
    return pairs->failed ? error_no_memory(err) : 0;
}

bool tau_file_may_have_key(const struct tau_file *file, const char *start)
{
    for (size_t i = 0; i < file->pairs.count; i += 2)
        if (text_starts_with(file->pairs.items[i], start))
            return true;
    return file->metadata && strstr(file->metadata, start);
}

const char *tau_file_plain_value(const struct tau_file *file, const char *key, char *text,
                                 size_t size)
{
    char start[128];
    const char *value = tau_metadata_value(&file->pairs, key);
    int length = snprintf(start, sizeof start, "<name>%s</name><value>", key);
    if (file->metadata && (value = strstr(file->metadata, start)))
        value += length;
    snprintf(text, size, "%.*s", value ? (int)strcspn(value, "<") : 0, value ? value : "");
    return text;
}

bool tau_is_process_key(const char *key)
{
    return waits_is_key(key) || sampled_is_key(key) || loops_is_key(key);
}

float tau_file_coverage(const struct tau_file *file)
{
    struct strlist pairs = {0};
    struct error ignored;
    double coverage = 1;
    if (tau_file_may_have_key(file, TAU_ESTIMATE_KEY))
        tau_file_metadata(file, &pairs, &ignored);
    for (size_t i = 0; i + 1 < pairs.count; i += 2)
        if (strncmp(pairs.items[i], TAU_ESTIMATE_KEY, strlen(TAU_ESTIMATE_KEY)) == 0 &&
            strcmp(pairs.items[i] + strlen(TAU_ESTIMATE_KEY), file->metric) == 0)
            number_parse_real(pairs.items[i + 1], &coverage, &ignored);
    strlist_clear(&pairs);
    return coverage >= 0 && coverage < 1 ? (float)coverage : 1;
}

void tau_note_estimate(struct result *result, const char *metric)
{
    result_add_note(result, (struct result_note){NOTE_ESTIMATE},
                    "%s is an estimate: its counters took turns with others, and were scaled up",
                    metric);
}

void tau_note_cut_short(struct result *result)
{
    result_add_note(result, (struct result_note){NOTE_CUT_SHORT}, TAU_CUT_SHORT_NOTE);
}

void tau_file_add_notes(const struct tau_file *file, struct result *result)
{
    char text[32];
    if (tau_file_coverage(file) < 1)
        tau_note_estimate(result, file->metric);
    if (*tau_file_plain_value(file, TAU_CUT_SHORT_KEY, text, sizeof text))
        tau_note_cut_short(result);
    tau_file_plain_value(file, KEY_COST_PERCENT, text, sizeof text);
    if (strtol(text, NULL, 10) >= NOTABLE_COST_PERCENT)
        result_add_note(result, (struct result_note){NOTE_ESTIMATE},
                        "measuring took over %d%% of a process's time; likwid-report --findings "
                        "names the routines, for a select file",
                        NOTABLE_COST_PERCENT);
}

const char *tau_metadata_value(const struct strlist *pairs, const char *key)
{
    for (size_t i = 0; i + 1 < pairs->count; i += 2)
        if (strcmp(pairs->items[i], key) == 0)
            return pairs->items[i + 1];
    return NULL;
}
