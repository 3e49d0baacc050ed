#include "report/digest/presence.h"

#include "base/keyed.h"

#include <stdlib.h>

struct tallies {
    struct keyset subjects, sightings;
    size_t *runs; /* for each subject */
    size_t count;
};

/* The lines of a routine share its interned name. */
static size_t *runs_of(struct tallies *tallies, const struct result_region *region)
{
    const void *subject = region->kind == REGION_SAMPLE ? (const void *)region->name : region;
    return KEYED_ELEMENT(&tallies->subjects, subject, tallies->runs, tallies->count);
}

static void tallies_clear(struct tallies *tallies)
{
    keyset_clear(&tallies->subjects);
    keyset_clear(&tallies->sightings);
    free(tallies->runs);
}

static int add_row(struct tallies *tallies, const struct result *result,
                   const struct summary_row *row)
{
    size_t *runs = runs_of(tallies, &result->regions[row->region]);
    for (size_t i = 0; runs && i < row->run_count; i++) {
        long key[] = {runs - tallies->runs, row->runs[i].origin.repeat};
        if (keyset_add(&tallies->sightings, key, sizeof key) < 0)
            return -1;
        *runs += tallies->sightings.added;
    }
    return runs ? 0 : -1;
}

int presence_count(struct presence *presence, const struct digest *digest, struct error *err)
{
    const struct result *result = digest->result;
    size_t all = digest->lineup.repeats.count ? digest->lineup.repeats.count : 1;
    SCOPED(tallies_clear) struct tallies tallies = {0};
    *presence = (struct presence){array_new(result->region_count, sizeof(size_t)),
                                  array_new(result->path_count, sizeof(size_t))};
    if (!presence->of_region || !presence->of_path)
        return error_no_memory(err);
    for (size_t i = 0; all > 1 && i < digest->summary.row_count; i++)
        if (add_row(&tallies, result, &digest->summary.rows[i]) < 0)
            return error_no_memory(err);
    for (size_t i = 0; i < result->region_count; i++) {
        const size_t *runs = all > 1 ? runs_of(&tallies, &result->regions[i]) : &all;
        if (!runs)
            return error_no_memory(err);
        presence->of_region[i] = *runs ? *runs : all;
    }
    for (size_t i = 0; i < result->path_count; i++) {
        const struct result_path *path = &result->paths[i];
        size_t own = presence->of_region[path->region];
        size_t above = path->parent == RESULT_NONE ? all : presence->of_path[path->parent];
        presence->of_path[i] = own < above ? own : above;
    }
    return 0;
}

void presence_clear(struct presence *presence)
{
    free(presence->of_region);
    free(presence->of_path);
    *presence = (struct presence){0};
}
