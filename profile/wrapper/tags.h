/* TAU's configuration tags, as in Makefile.tau-mpi-cupti and tau_exec -T mpi,cupti. */
#ifndef PROFILE_WRAPPER_TAGS_H
#define PROFILE_WRAPPER_TAGS_H

#include "base/array.h"
#include "base/command.h"

#include <strings.h>

/* Prints a note for each tag that asks for a missing feature. Most only name a compiler or MPI. */
static inline void tags_note_missing(const char *origin, const char *text, const char *separators)
{
    static const char *const missing[] = {"opari",      "cupti",       "cuda",      "rocm",
                                          "roctracer",  "rocprofiler", "rocprofv2", "rocprofsdk",
                                          "level_zero", "l0",          "opencl",    "openacc",
                                          "compensate", "scorep",      "shmem",     "mpit"};
    struct strlist tags = {0};
    strlist_split(&tags, text ? text : "", separators);
    for (size_t i = 0; i < tags.count; i++)
        for (size_t j = 0; j < ARRAY_LENGTH(missing); j++)
            if (strcasecmp(tags.items[i], missing[j]) == 0)
                command_note("%s: the tag %s is not supported, and has no effect", origin,
                             missing[j]);
    strlist_clear(&tags);
}

#endif
