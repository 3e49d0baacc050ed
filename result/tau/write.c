#include "base/escape.h"
#include "base/number.h"
#include "base/text.h"
#include "result/tau/file.h"
#include "result/tau/name.h"

#include <cJSON.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_untimed(const struct tau_timer *timer)
{
    return strcmp(timer->group, TAU_UNTIMED_GROUP) == 0;
}

static bool can_be_written(const struct tau_timer *timer)
{
    return is_untimed(timer) || !isnan(timer->exclusive + timer->inclusive);
}

static void write_element(FILE *out, const char *tag, const char *text)
{
    bool verbatim = strpbrk(text, "<&") && !strpbrk(text, "\t\r\n") && !strstr(text, "]]>");
    fprintf(out, "<%s>%s", tag, verbatim ? "<![CDATA[" : "");
    (verbatim ? escape_terminal : escape_xml)(out, text);
    fprintf(out, "%s</%s>", verbatim ? "]]>" : "", tag);
}

/* False, with nothing written, unless the key has the form of TAU_CONTEXT_KEY. */
static bool write_context_key(FILE *out, const char *key)
{
    char call[21], timestamp[21];
    int length = 0;
    const char *colon = strstr(key, " : "), *numbers = colon ? strrchr(colon, '[') : NULL;
    if (!numbers || numbers < colon + strlen(" :  ") ||
        sscanf(numbers, "[call %20[0-9] at %20[0-9]]%n", call, timestamp, &length) != 2 ||
        numbers[length])
        return false;
    char *name = strndup(key, numbers - 1 - key);
    if (!name)
        return false;
    name[colon - key] = '\0';
    write_element(out, "name", name);
    write_element(out, "timer_context", name + (colon - key) + strlen(" : "));
    write_element(out, "call_number", call);
    write_element(out, "timestamp", timestamp);
    free(name);
    return true;
}

static void write_structure(FILE *out, const char *tag, const cJSON *value)
{
    if (cJSON_IsString(value)) {
        write_element(out, tag, value->valuestring);
        return;
    }
    fprintf(out, "<%s>", tag);
    for (const cJSON *part = value->child; part; part = part->next) {
        if (!part->string) {
            write_structure(out, "array_element", part);
            continue;
        }
        fputs("<attribute>", out);
        write_element(out, "name", part->string);
        write_structure(out, "value", part);
        fputs("</attribute>", out);
    }
    fprintf(out, "</%s>", tag);
}

/* False, with nothing written, unless the item is as TAU_STRUCTURED_MARK says. */
static bool write_structured(FILE *out, const char *key, const char *value)
{
    size_t length = strlen(key), mark = strlen(TAU_STRUCTURED_MARK);
    if (length < mark || strcmp(key + length - mark, TAU_STRUCTURED_MARK) != 0)
        return false;
    SCOPED_FREE char *name = text_format("%.*s", (int)(length - mark), key);
    cJSON *tree = name ? cJSON_Parse(value) : NULL;
    if (!tree)
        return false;
    write_element(out, "name", name);
    write_structure(out, "value", tree);
    cJSON_Delete(tree);
    return true;
}

void tau_write_attribute(FILE *out, const char *key, const char *value)
{
    fputs("<attribute>", out);
    if (!write_structured(out, key, value)) {
        if (!write_context_key(out, key))
            write_element(out, "name", key);
        write_element(out, "value", value);
    }
    fputs("</attribute>", out);
}

/* The format escapes nothing, but a line break in a name would end the row. */
static void write_quoted(FILE *out, const char *name)
{
    putc('"', out);
    escape_terminal(out, name);
    putc('"', out);
}

/* Hatchet takes only integers in the root's row. A joule is too coarse to be rounded to. */
static bool needs_whole_numbers(const struct tau_timer *timer, const char *metric)
{
    return strcmp(timer->name, TAU_ROOT_NAME) == 0 && !strcasestr(metric, "energy");
}

static void write_timer(FILE *out, const struct tau_timer *timer, const char *metric)
{
    write_quoted(out, timer->name);
    fprintf(out, " %.0f %.0f ", isnan(timer->calls) ? 0 : timer->calls,
            isnan(timer->child_calls) ? 0 : timer->child_calls);
    if (is_untimed(timer))
        fputs("0 0", out);
    else if (needs_whole_numbers(timer, metric)) /* Upwards, so that no callee exceeds it. */
        fprintf(out, "%.0f %.0f", timer->exclusive, ceil(timer->inclusive));
    else
        fprintf(out, "%.16G %.16G", timer->exclusive, timer->inclusive);
    fputs(" 0 GROUP=\"", out);
    for (const char *at = timer->group; *at; at++)
        putc(strchr("\"\n\r", *at) ? ' ' : *at, out);
    fputs("\" \n", out);
}

void tau_file_write(const struct tau_file *file, const struct strlist *metadata, FILE *out)
{
    locale_t outer = uselocale(number_locale());
    size_t count = 0;
    for (size_t i = 0; i < file->timer_count; i++)
        count += can_be_written(&file->timers[i]);
    fprintf(out, "%zu templated_functions_MULTI_%s\n", count, file->metric);
    fputs("# Name Calls Subrs Excl Incl ProfileCalls # <metadata>", out);
    tau_write_attribute(out, TAU_METRIC_KEY, file->metric);
    for (size_t i = 0; i + 1 < metadata->count; i += 2)
        if (strcmp(metadata->items[i], TAU_METRIC_KEY) != 0)
            tau_write_attribute(out, metadata->items[i], metadata->items[i + 1]);
    fputs("</metadata>\n", out);
    for (size_t i = 0; i < file->timer_count; i++)
        if (can_be_written(&file->timers[i]))
            write_timer(out, &file->timers[i], file->metric);
    fputs("0 aggregates\n", out);
    if (file->event_count)
        fprintf(out, "%zu userevents\n# eventname numevents max min mean sumsqr\n",
                file->event_count);
    for (size_t i = 0; i < file->event_count; i++) {
        const struct tau_event *event = &file->events[i];
        write_quoted(out, event->name);
        fprintf(out, " %.0f %.16G %.16G %.16G %.16G\n", event->count, event->maximum,
                event->minimum, event->mean, event->sum_of_squares);
    }
    uselocale(outer);
}
