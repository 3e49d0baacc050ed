#include "result/live/inlined.h"

#include "base/array.h"
#include "base/text.h"
#include "launch/mpi.h"
#include "result/code_labels.h"
#include "result/tau/file.h"
#include "result/tau/name.h"
#include "result/unsampled.h"
#include "symbols/demangle.h"
#include "symbols/optimisation.h"
#include "symbols/origin.h"

#include <stdlib.h>
#include <string.h>

static bool is_library(const char *path, const char *file)
{
    return text_starts_with(path, "/lib") || origin_is_library(path, NULL) ||
           live_is_our_library(path) || (file && origin_is_library(file, NULL));
}

/* `level` is that of optimisation_at(). */
static int32_t define_row(struct result *result, const char *mark, struct source_frame frame,
                          const char *path, const char *level, struct error *err)
{
    char label[sizeof "TAU_SAMPLE|" LABEL_LIBRARY "|" LABEL_UNOPTIMISED];
    snprintf(label, sizeof label, "%s%s%s", mpi_owns_file(path) ? "MPI" : "TAU_SAMPLE",
             is_library(path, frame.file) ? "|" LABEL_LIBRARY : "",
             !*level                     ? ""
             : strcmp(level, "-O0") == 0 ? "|" LABEL_UNOPTIMISED
                                         : "|" LABEL_OPTIMISED);
    SCOPED_FREE char *name = text_format("%s%s", mark, frame.name);
    struct result_region region = {name, REGION_SAMPLE, frame.file, frame.line, label};
    return name ? result_region(result, &region, err) : error_no_memory(err);
}

/* With their types, the names in one chain of templates can run to many kilobytes. */
static int32_t define_inlined(struct result *result, struct source_frame frame, struct error *err)
{
    SCOPED_FREE char *name = text_format(TAU_INLINED_MARK "%s", frame.name);
    if (!name)
        return error_no_memory(err);
    demangle_shorten(name + strlen(TAU_INLINED_MARK));
    struct result_region region = {name, REGION_SAMPLE, frame.file, frame.line, TAU_INLINED_GROUP};
    return result_region(result, &region, err);
}

static struct source_frame innermost_in_file(const struct inline_chain *chain, size_t first)
{
    struct source_frame row = chain->frames[first];
    for (const struct source_frame *it = chain->frames + first + 1;
         it < chain->frames + chain->count; it++)
        if (it->file && it->line > 0 && (!row.file || it->file == row.file))
            row = (struct source_frame){row.name, it->file, it->line};
    return row;
}

static int32_t define_routine(struct result *result, struct object *object, const char *path,
                              uint64_t address, struct error *err)
{
    const struct routine *routine = object ? object_routine_at(object, address) : NULL;
    SCOPED_FREE char *unresolved =
        text_format("%s%s", strcmp(path, SAMPLES_CUT) == 0 ? "" : "UNRESOLVED ", path);
    struct result_region region = {unresolved, REGION_FUNCTION, .label = TAU_UNCOUNTED_GROUP};
    if (routine)
        region = (struct result_region){routine->name, region.kind, routine->file, routine->line,
                                        region.label};
    return region.name ? result_region(result, &region, err) : error_no_memory(err);
}

bool live_is_our_library(const char *path)
{
    const char *name = basename(path);
    return text_starts_with(name, "libTAU.") || text_starts_with(name, "libTAU-") ||
           text_starts_with(name, "liblikwid.") || text_starts_with(name, "liblikwidpin.");
}

int live_define_sampled(struct sampled_code *code, struct result *result, struct object *object,
                        const char *path, uint64_t address, enum sample_resolution resolution,
                        struct error *err)
{
    struct inline_chain chain;
    code->inlined_count = 0;
    if (resolution == SAMPLES_AS_ROUTINES)
        return (code->region = define_routine(result, object, path, address, err)) < 0 ? -1 : 0;
    /* Our wrappers bear the names of what they wrap, and would pass for the program's callees. */
    if (live_is_our_library(path)) {
        code->region =
            define_row(result, "", (struct source_frame){PLACEHOLDER_MEASURING_ROW}, path, "", err);
        return code->region < 0 ? -1 : 0;
    }
    if (!object || !inline_chain_at(object, address, &chain)) {
        bool is_code = strcmp(path, SAMPLES_CUT) != 0 && strcmp(path, UNSAMPLED_KERNEL_ROW) != 0;
        code->region = define_row(result, is_code ? "UNRESOLVED " : "", (struct source_frame){path},
                                  path, "", err);
        return code->region < 0 ? -1 : 0;
    }
    const struct routine *routine = object_routine_at(object, address);
    size_t first = resolution == SAMPLES_BY_FUNCTION ? 0 : chain.first_own;
    struct source_frame row = resolution == SAMPLES_BY_FUNCTION
                                  ? (struct source_frame){routine->name}
                                  : innermost_in_file(&chain, first);
    if (!row.file)
        row.file = routine->file ? routine->file : path;
    if (resolution == SAMPLES_BY_FILE)
        row = (struct source_frame){basename(row.file), row.file};
    char level[OPTIMISATION_SIZE];
    optimisation_at(object, address, level);
    if ((code->region = define_row(result, "", row, path, level, err)) < 0)
        return -1;
    for (size_t i = first + 1; i < chain.count && resolution == SAMPLES_BY_LINE; i++)
        if ((code->inlined[code->inlined_count++] = define_inlined(result, chain.frames[i], err)) <
            0)
            return -1;
    return 0;
}
