/* Which row a sampled instruction belongs to, and which inlined routines go beneath that row. */
#ifndef RESULT_LIVE_INLINED_H
#define RESULT_LIVE_INLINED_H

#include "result/live/sample_format.h"
#include "result/result.h"
#include "symbols/inlines.h"

struct sampled_code {
    int32_t region;
    size_t inlined_count;
    int32_t inlined[INLINE_CHAIN_LONGEST]; /* REGION_INLINED, the outermost first */
};

/*
 * Defines the regions for an address of the file at `path`, which is UNRESOLVED if `object` is
 * NULL or has no routine there. The row's line is the innermost one in its routine's own file, so
 * inlining does not spread a routine over files. What the user wrote and the compiler inlined into
 * a library's template is a routine of its own.
 */
int live_define_sampled(struct sampled_code *code, struct result *result, struct object *object,
                        const char *path, uint64_t address, enum sample_resolution resolution,
                        struct error *err);

/* Whether this is one of the libraries that measure a program from inside it. */
bool live_is_our_library(const char *path);

#endif
