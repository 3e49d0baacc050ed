/*
 * The switches in Intel's model-specific registers that LIKWID names. We read no such register, so
 * only those are known that the kernel tells of, and none can be changed.
 */
#ifndef TUNING_FEATURES_H
#define TUNING_FEATURES_H

#include "base/error.h"

#include <stdbool.h>

/* They are numbered as in likwid.h, the prefetchers first. */
enum { FEATURE_PREFETCHER_COUNT = 4, FEATURE_TURBO = 17, FEATURE_COUNT = 19 };

struct feature {
    const char *name, *phrase;
    const char *flag; /* the word of /proc/cpuinfo that follows its bit, or NULL */
};

extern const struct feature FEATURES[FEATURE_COUNT];

/* The number of the feature with that name, in any case; or -1. */
int feature_find(const char *name, struct error *err);

/* Stores 1 or 0 for each feature of the CPU, or -1 where it is not known. */
void features_read(int cpu, int states[static FEATURE_COUNT]);

/* Succeeds if the feature is known to be so already. Else the error says how to change it. */
int feature_require(int cpu, int feature, bool on, struct error *err);

#endif
