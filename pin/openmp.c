#include "pin/openmp.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* With one of these, an OpenMP runtime would ignore OMP_PLACES or use only a part of it. */
static const char *const RIVAL_SETTINGS[] = {
    "GOMP_CPU_AFFINITY",
    "KMP_AFFINITY",
    "KMP_HW_SUBSET",
    "KMP_PLACE_THREADS",
};

size_t openmp_team_size(const char *setting)
{
    long count = setting ? strtol(setting, NULL, 10) : 0;
    return count > 0 ? (size_t)count : 0;
}

/* Our own places for a team of another size begin alike; replacing them needs no note. */
static bool begin_alike(const char *first, const char *second)
{
    return strncasecmp(first, second, strnlen(first, strlen(second))) == 0;
}

static void override(char *const *environment, struct strlist *changes, const char *name,
                     const char *value, struct strlist *lost)
{
    const char *former = strlist_value(environment, name);
    if (former && *former && !(value && begin_alike(former, value)))
        strlist_addf(lost, "%s=%.40s%s", name, former, strlen(former) > 40 ? "..." : "");
    if (former && value ? strcmp(former, value) != 0 : former != value)
        strlist_addf(changes, "%s%s%s", name, value ? "=" : "", value ? value : "");
}

/* One place for each thread: a runtime would put neighbours together rather than wrap round. */
static char *format_places(const struct cpulist *cpus, size_t threads)
{
    struct strlist places = {0};
    for (size_t i = 0;
         i < (threads > cpus->count ? threads : cpus->count) && i < OPENMP_MOST_PLACES; i++)
        strlist_addf(&places, "{%d}", cpus->ids[i % cpus->count]);
    char *text = places.failed ? NULL : strlist_join(&places, ",");
    strlist_clear(&places);
    return text;
}

int openmp_place(const struct cpulist *cpus, char *const *environment, struct strlist *changes,
                 struct strlist *notes)
{
    const char *threads = strlist_value(environment, "OMP_NUM_THREADS");
    char *places = format_places(cpus, openmp_team_size(threads));
    if (!places)
        return -1;
    struct strlist lost = {0};
    override(environment, changes, "OMP_PLACES", places, &lost);
    override(environment, changes, "OMP_PROC_BIND", "close", &lost);
    for (size_t i = 0; i < ARRAY_LENGTH(RIVAL_SETTINGS); i++)
        override(environment, changes, RIVAL_SETTINGS[i], NULL, &lost);

    char *names = strlist_join(&lost, ", ");
    int status = names ? 0 : -1;
    if (names && lost.count)
        status = strlist_addf(notes, "overridden by the CPU list: %s", names);
    free(names);
    free(places);
    strlist_clear(&lost);
    return status;
}
