#include "profile/output/profile.h"

#include "findings/cost.h"
#include "result/live/record.h"
#include "result/outcome.h"
#include "symbols/loaded.h"
#include "symbols/resolver.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void replace(char **value, char *text)
{
    if (!text)
        return;
    free(*value);
    *value = text;
}

/* The value is "ADDRESS FILE", or "ADDRESS:BUILD FILE". */
static void name_frame(struct resolver *resolver, char **value)
{
    char *path, *named, build[BUILD_SIZE] = "";
    struct code_location routine;
    struct error ignored;
    uint64_t address = strtoull(*value, &path, 16);
    if (*path == ':')
        snprintf(build, sizeof build, "%.*s", (int)strcspn(path + 1, " "), path + 1);
    if (!(path = strchr(path, ' ')))
        return;
    struct object *object = resolver_build(resolver, ++path, build);
    if (resolver_name_in(resolver, object, path, address, &routine, &ignored) < 0)
        return;
    if (!object || !object_line_at(object, address, &routine.file, &routine.line))
        routine.file = "(unknown)";
    if (asprintf(&named, "[%s] [%s:%d] [%s]", routine.name, routine.file, routine.line, path) >= 0)
        replace(value, named);
}

/* A handler can only note numbers. */
static void name_crash(struct strlist *metadata, const char *program)
{
    struct resolver resolver = {program};
    for (char **key = metadata->items; key + 1 < metadata->items + metadata->count; key += 2) {
        long signal = strcmp(*key, KEY_SIGNAL) == 0 ? strtol(key[1], NULL, 10) : 0;
        if (signal > 0 && signal < NSIG)
            replace(key + 1, strdup(strsignal((int)signal)));
        if (strncmp(*key, KEY_BACKTRACE, strlen(KEY_BACKTRACE)) == 0)
            name_frame(&resolver, key + 1);
    }
    resolver_clear(&resolver);
}

static void add_cost(const struct result *result, struct result_rank *rank)
{
    SCOPED(cost_clear) struct cost cost = {0};
    struct error ignored;
    if (cost_add_rank(&cost, result, rank, &ignored) < 0 || isnan(cost_share(&cost)))
        return;
    strlist_add(&rank->metadata, KEY_COST);
    strlist_addf(&rank->metadata, "%.0f", cost.seconds * 1e6);
    strlist_add(&rank->metadata, KEY_COST_PERCENT);
    strlist_addf(&rank->metadata, "%.0f", cost_share(&cost) * 100);
}

static void note_overlaps(struct result *result, const struct result_rank *rank)
{
    for (size_t place = 0; place < rank->place_count; place++)
        for (size_t row = 0; row < rank->places[place].row_count; row++)
            if (rank->places[place].rows[row].flags & ROW_OVERLAPPED)
                strlist_add_once(
                    &result->notes,
                    "so many timers overlapped that their callers' exclusive times are "
                    "unknown, and the files lack those rows; likwid-perfctr "
                    "--functions has them");
}

int profile_load(struct profile *profile, const struct strlist *records, const char *program,
                 struct error *err)
{
    const char *last = records->items[records->count - 1];
    *profile = (struct profile){.result = result_new()};
    if (!profile->result)
        return error_no_memory(err);
    for (size_t i = 0; i < records->count; i++) {
        struct live_owner owner = {0};
        live_peek(records->items[i], &owner, err);
        outcome_go_on(&profile->process, &owner.process);
    }
    int status = live_read_running(profile->result, records, program, err);
    if (!profile->result->rank_count)
        return status < 0 ? -1 : error_set(err, "%s holds no measurement", last);
    if (status < 0)
        strlist_add(&profile->result->notes, err->message);
    profile->rank = profile->result->ranks;
    if (profile->process.run.started)
        outcome_to_metadata(&profile->process, &profile->rank->metadata);
    add_cost(profile->result, profile->rank);
    note_overlaps(profile->result, profile->rank);
    name_crash(&profile->rank->metadata, program);
    return metrics_bind(&profile->metrics,
                        tau_metadata_value(&profile->rank->metadata, KEY_METRICS), profile->result,
                        profile->rank, err);
}

long long profile_number(const struct profile *profile, const char *key)
{
    const char *text = tau_metadata_value(&profile->rank->metadata, key);
    return text ? strtoll(text, NULL, 10) : 0;
}

size_t profile_callpath_depth(const struct profile *profile)
{
    const char *callpath = tau_metadata_value(&profile->rank->metadata, KEY_CALLPATH);
    long long depth = profile_number(profile, KEY_CALLPATH_DEPTH);
    return !callpath || strcmp(callpath, "on") != 0 ? 0 : depth < 2 ? 2 : depth;
}

struct result_place *profile_thread(const struct profile *profile, int thread)
{
    for (size_t i = 0; i < profile->rank->place_count; i++)
        if (profile->rank->places[i].thread == thread)
            return &profile->rank->places[i];
    return NULL;
}

int profile_write(const struct profile *profile, const char *directory, const char *prefix,
                  struct error *err)
{
    struct tau_layout layout = {
        .directory = directory,
        .prefix = prefix,
        .context = (int)profile_number(profile, KEY_CONTEXT),
        .group = profile->metrics.group,
        .metrics = profile->metrics.items,
        .metric_count = profile->metrics.count,
        .callpath_depth = profile_callpath_depth(profile),
    };
    return tau_write_rank(profile->result, profile->rank, &layout, err);
}

void profile_clear(struct profile *profile)
{
    metrics_clear(&profile->metrics);
    result_free(profile->result);
    *profile = (struct profile){0};
}
