#include "profile/output/metrics.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

#define LOGICAL_CLOCK "LOGICAL_CLOCK"
#define MICROSECONDS 1e6

/* Any other name is an event's, perhaps after a prefix. */
static const struct known_metric {
    const char *name, *event;
    double scale;
} KNOWN[] = {
    {"TIME", NULL, MICROSECONDS},         {"GET_TIME_OF_DAY", NULL, MICROSECONDS},
    {"LINUX_TIMERS", NULL, MICROSECONDS}, {"P_WALL_CLOCK_TIME", NULL, MICROSECONDS},
    {"CPU_TIME", "task-clock", 1e-3},     {"P_VIRTUAL_TIME", "task-clock", 1e-3},
    {"ENERGY", "PWR_PKG_ENERGY", 1},      {LOGICAL_CLOCK, NULL, 1},
};

static const char *const PREFIXES[] = {"PAPI_NATIVE_", "PAPI_NATIVE:", "LIKWID_"};

static const struct known_metric *find_known(const char *name)
{
    for (size_t i = 0; i < ARRAY_LENGTH(KNOWN); i++)
        if (strcasecmp(name, KNOWN[i].name) == 0)
            return &KNOWN[i];
    return NULL;
}

int metrics_split(struct strlist *names, const char *text)
{
    /* Colons part the names only where nothing else does, and the text is not one event's. */
    bool one_event = strncmp(text, "LIKWID_", strlen("LIKWID_")) == 0 || strstr(text, "::");
    const char *separators = strpbrk(text, ",|") || one_event ? ",| \t" : ": \t";
    while (*(text += strspn(text, separators))) {
        int length = 0;
        /* cpu/event=1,umask=2/ is one name. */
        for (bool terms = false; text[length] && (terms || !strchr(separators, text[length]));)
            terms ^= text[length++] == '/';
        strlist_add_once(names, "%.*s", length, text);
        text += length;
    }
    return names->failed ? -1 : 0;
}

const char *metrics_event(const char *name)
{
    const struct known_metric *known = find_known(name);
    if (known)
        return known->event;
    for (size_t i = 0; i < ARRAY_LENGTH(PREFIXES); i++)
        if (strncmp(name, PREFIXES[i], strlen(PREFIXES[i])) == 0)
            return name + strlen(PREFIXES[i]);
    return name;
}

/* The position of the event in a row's values, or -1. It may be written NAME:COUNTER. */
static long find_event(const struct result_group *group, const char *event)
{
    long found = -1;
    for (size_t i = 0; i < group->event_count; i++) {
        size_t length = strlen(group->events[i].name);
        if (strncasecmp(event, group->events[i].name, length) != 0)
            continue;
        if (!event[length])
            return ROW_EVENTS + (long)i;
        if (event[length] == ':' && found < 0)
            found = ROW_EVENTS + (long)i;
    }
    return found;
}

/* The reason, or RESULT_NONE if any row has the value. */
static int32_t why_absent(const struct result_rank *rank, int32_t group, size_t value)
{
    uint32_t reason = 0;
    for (const struct result_place *place = rank->places; place < rank->places + rank->place_count;
         place++)
        for (const struct result_row *row = place->rows; row < place->rows + place->row_count;
             row++) {
            if (row->group == group && row->values[value].state != VALUE_ABSENT)
                return RESULT_NONE;
            if (row->group == group && !reason)
                reason = row->values[value].reason;
        }
    return (int32_t)reason;
}

static bool is_sample(const struct result *result, const struct result_row *row)
{
    return result->regions[result->paths[row->path].region].kind == REGION_SAMPLE;
}

/* The clock goes up by one at each start and stop, so the calls in the tree give its value. */
static int count_readings(const struct result *result, struct result_place *place, int32_t from,
                          int32_t to, struct error *err)
{
    size_t last = result_value_count(result, to) - 1;
    uint64_t *calls_below = calloc(result->path_count + 1, sizeof *calls_below);
    if (!calls_below)
        return error_no_memory(err);
    struct result_row *row, *end = place->rows + place->row_count;
    for (row = place->rows; row < end; row++)
        if (result->paths[row->path].parent != RESULT_NONE && !is_sample(result, row))
            calls_below[result->paths[row->path].parent] += row->calls;
    for (size_t path = result->path_count; path--;)
        if (result->paths[path].parent != RESULT_NONE)
            calls_below[result->paths[path].parent] += calls_below[path];
    for (row = place->rows; row < end; row++) {
        if (row->group != from)
            continue;
        struct value *values = reallocarray(row->values, last + 1, sizeof *values);
        if (!values)
            break;
        values[last] = is_sample(result, row)
                           ? value_absent(0)
                           : value_measured(row->calls + 2 * calls_below[row->path]);
        row->values = values;
        row->group = to;
    }
    free(calls_below);
    return row < end ? error_no_memory(err) : 0;
}

/* No call tree is kept for each value of a parameter, so these lack the clock. */
static int widen_parameters(struct result_place *place, int32_t from, int32_t to, size_t width,
                            struct error *err)
{
    for (size_t i = 0; i < place->parameter_count; i++) {
        struct result_parameter *parameter = &place->parameters[i];
        if (parameter->group != from)
            continue;
        struct value *values = calloc(2 * (width + 1), sizeof *values);
        if (!values)
            return error_no_memory(err);
        memcpy(values, parameter->values, width * sizeof *values);
        memcpy(values + width + 1, parameter->values + width, width * sizeof *values);
        free(parameter->values);
        parameter->values = values;
        parameter->group = to;
    }
    return 0;
}

static int add_logical_clock(struct metrics *metrics, struct result *result,
                             struct result_rank *rank, struct error *err)
{
    struct result_group group = result->groups[metrics->group];
    struct result_event events[group.event_count + 1];
    for (size_t i = 0; i < group.event_count; i++)
        events[i] = group.events[i];
    events[group.event_count++] = (struct result_event){LOGICAL_CLOCK, LOGICAL_CLOCK};
    group.events = events;
    int32_t wider = result_group(result, &group, err);
    if (wider < 0)
        return -1;
    for (size_t i = 0; i < rank->place_count; i++)
        if (count_readings(result, &rank->places[i], metrics->group, wider, err) < 0 ||
            widen_parameters(&rank->places[i], metrics->group, wider,
                             result_value_count(result, metrics->group), err) < 0)
            return -1;
    metrics->group = wider;
    return 0;
}

static int add_metric(struct metrics *metrics, const char *name, size_t value, struct error *err)
{
    const struct known_metric *known = find_known(name);
    struct tau_metric *metric = ARRAY_APPEND(metrics->items, metrics->count);
    if (!metric)
        return error_no_memory(err);
    *metric = (struct tau_metric){known ? known->name : name, value, known ? known->scale : 1};
    return 0;
}

/* A profile has no place for it but its metadata. */
static void mark_estimate(struct result *result, struct result_rank *rank,
                          const struct metrics *metrics)
{
    const struct tau_metric *metric = &metrics->items[metrics->count - 1];
    float lowest = tau_coverage(result, rank, metrics->group, metric);
    if (lowest == 1)
        return;
    strlist_addf(&rank->metadata, TAU_ESTIMATE_KEY "%s", metric->name);
    strlist_addf(&rank->metadata, "0.%03d", (int)(1000 * lowest));
    tau_note_estimate(result, metric->name);
}

static int bind_one(struct metrics *metrics, const char *name, struct result *result,
                    struct result_rank *rank, struct error *err)
{
    const char *event = metrics_event(name);
    if (strcasecmp(name, LOGICAL_CLOCK) == 0) {
        event = LOGICAL_CLOCK;
        if (add_logical_clock(metrics, result, rank, err) < 0)
            return -1;
    }
    long value = event ? find_event(&result->groups[metrics->group], event) : ROW_TIME;
    if (value < 0) /* It is unknown, which was said at the start. */
        return 0;
    int32_t reason = why_absent(rank, metrics->group, value);
    if (reason == RESULT_NONE) {
        if (add_metric(metrics, name, value, err) < 0)
            return -1;
        mark_estimate(result, rank, metrics);
        return 0;
    }
    struct result_note note = {NOTE_ABSENCE, reason};
    if (!result_has_note(result, note))
        result_add_note(result, note, "the metric %s is left out: %s", name,
                        result_string(result, reason));
    return 0;
}

int metrics_bind(struct metrics *metrics, const char *text, struct result *result,
                 struct result_rank *rank, struct error *err)
{
    if (metrics_split(&metrics->names, text ? text : "") < 0)
        return error_no_memory(err);
    /* A child that has measured nothing has no reason to give for any metric. */
    for (size_t i = 0; rank->place_count && result->group_count && i < metrics->names.count; i++)
        if (bind_one(metrics, metrics->names.items[i], result, rank, err) < 0)
            return -1;
    return metrics->count ? 0 : add_metric(metrics, "TIME", ROW_TIME, err);
}

void metrics_clear(struct metrics *metrics)
{
    strlist_clear(&metrics->names);
    free(metrics->items);
    *metrics = (struct metrics){0};
}
