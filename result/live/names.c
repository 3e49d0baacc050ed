#include "result/live/names.h"

#include "base/array.h"
#include "result/live/entries.h"
#include "result/parallel.h"
#include "result/tau/name.h"
#include "symbols/inlines.h"
#include "symbols/origin.h"
#include "symbols/outlined.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Threads and allocations often begin in the system's stripped libraries, which needs no note. */
static int name_quietly(struct resolver *resolver, struct object *object, const char *path,
                        uint64_t address, struct code_location *location, struct error *err)
{
    struct strlist notes = resolver->notes;
    resolver->notes = (struct strlist){0};
    int status = resolver_name_in(resolver, object, path, address, location, err);
    strlist_clear(&resolver->notes);
    resolver->notes = notes;
    return status;
}

/* A line of std::vector's that was inlined says less than the user's line that led there. */
static bool own_line_at(struct object *object, uint64_t address, const char **file, int *line)
{
    struct inline_chain chain;
    if (!object || !inline_chain_at(object, address, &chain))
        return false;
    *file = chain.frames[chain.own].file;
    *line = chain.frames[chain.own].line;
    return *file && *line > 0 && !origin_is_library(*file, NULL);
}

/* These call the program's routines, so they seem to make a call that was a routine's last act. */
static bool only_calls_back(const char *path)
{
    static const char *const libraries[] = {"libTAU",  "liblikwid", "libgomp",
                                            "libomp.", "libomp-",   "libiomp5"};
    for (size_t i = 0; i < ARRAY_LENGTH(libraries); i++)
        if (strncmp(basename(path), libraries[i], strlen(libraries[i])) == 0)
            return true;
    return false;
}

/* Without a line, the offset tells a routine's calls apart. */
static int32_t define_site(struct result *result, const struct live_region *entry,
                           struct object *object, struct code_location at, struct error *err)
{
    struct result_region region = {NULL, REGION_FUNCTION, .label = "MPI"};
    const struct routine *routine = object ? object_routine_at(object, entry->address) : NULL;
    char *name, offset[32] = "";
    if (only_calls_back(live_next_string(entry->strings))) {
        at.name = "an unknown routine";
    } else if (own_line_at(object, entry->address, &at.file, &at.line)) {
        region.file = at.file;
        region.line = at.line;
    } else if (routine) {
        snprintf(offset, sizeof offset, "+%#" PRIx64, entry->address - routine->address);
    }
    if (asprintf(&name, "%s%s%s", entry->strings, at.name, offset) < 0)
        return error_no_memory(err);
    region.name = name;
    int32_t number = result_region(result, &region, err);
    free(name);
    return number;
}

int32_t live_define_called(struct result *result, const struct live_region *site, struct error *err)
{
    const char *start = site->strings + strlen(TAU_SITE_MARK);
    char *name = strndup(start, (size_t)(strstr(start, TAU_SITE_SEPARATOR) - start));
    if (!name)
        return error_no_memory(err);
    int32_t number =
        result_region(result, &(struct result_region){name, REGION_FUNCTION, .label = "MPI"}, err);
    free(name);
    return number;
}

bool live_is_site(const struct live_region *entry)
{
    return entry->address && tau_is_site(entry->strings) &&
           strstr(entry->strings + strlen(TAU_SITE_MARK), TAU_SITE_SEPARATOR);
}

int32_t live_define_region(struct result *result, const struct live_region *entry,
                           struct resolver *resolver, struct error *err)
{
    const char *file = live_next_string(entry->strings);
    struct result_region region = {entry->strings,
                                   entry->kind == LIVE_MARKER ? REGION_MARKER : REGION_FUNCTION,
                                   file, entry->line, live_next_string(file)};
    if (entry->kind != LIVE_CODE && !entry->address)
        return result_region(result, &region, err);

    struct code_location location;
    char *name;
    struct object *object = resolver_build(resolver, file, live_next_string(file));
    if ((entry->kind == LIVE_CODE ? resolver_name_in : name_quietly)(
            resolver, object, file, entry->address, &location, err) < 0)
        return -1;
    if (live_is_site(entry))
        return define_site(result, entry, object, location, err);
    bool is_openmp = strncmp(entry->strings, PARALLEL_ROW, strlen(PARALLEL_ROW)) == 0;
    char *source_routine =
        is_openmp && object ? outlined_place(object, entry->address, &location.file, &location.line)
                            : NULL;
    int length =
        asprintf(&name, "%s%s", entry->strings, source_routine ? source_routine : location.name);
    free(source_routine);
    if (length < 0)
        return error_no_memory(err);
    region.name = name;
    region.file = location.file;
    region.line = location.line;
    region.label = is_openmp ? PARALLEL_LABEL : "TAU_DEFAULT";
    int32_t number = result_region(result, &region, err);
    free(name);
    return number;
}

char *live_event_name(const struct live_region *entry, struct resolver *resolver)
{
    const char *path = live_next_string(entry->strings), *file;
    struct code_location at;
    struct error ignored;
    char *name;
    int line;
    if (!entry->address)
        return strdup(entry->strings);
    struct object *object = resolver_build(resolver, path, live_next_string(path));
    if (name_quietly(resolver, object, path, entry->address, &at, &ignored) < 0)
        return NULL;
    int length = own_line_at(object, entry->address, &file, &line)
                     ? asprintf(&name, "%s <file=%s, line=%d>", entry->strings, file, line)
                     : asprintf(&name, "%s <routine=%s>", entry->strings, at.name);
    return length < 0 ? NULL : name;
}
