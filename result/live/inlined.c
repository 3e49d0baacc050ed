#include "result/live/inlined.h"

#include "base/array.h"
#include "base/text.h"
#include "result/tau/name.h"

#include <stdlib.h>
#include <string.h>

static int32_t define(struct result *result, const char *mark, struct source_frame frame,
                      const char *label, struct error *err)
{
    SCOPED_FREE char *name = text_format("%s%s", mark, frame.name);
    struct result_region region = {name, REGION_SAMPLE, frame.file, frame.line, label};
    return name ? result_region(result, &region, err) : error_no_memory(err);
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

int live_define_sampled(struct sampled_code *code, struct result *result, struct object *object,
                        const char *path, uint64_t address, enum sample_resolution resolution,
                        struct error *err)
{
    struct inline_chain chain;
    code->inlined_count = 0;
    if (!object || !inline_chain_at(object, address, &chain)) {
        code->region =
            define(result, "UNRESOLVED ", (struct source_frame){path}, "TAU_SAMPLE", err);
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
    if ((code->region = define(result, "", row, "TAU_SAMPLE", err)) < 0)
        return -1;
    for (size_t i = first + 1; i < chain.count && resolution == SAMPLES_BY_LINE; i++)
        if ((code->inlined[code->inlined_count++] =
                 define(result, TAU_INLINED_MARK, chain.frames[i], TAU_INLINED_GROUP, err)) < 0)
            return -1;
    return 0;
}
