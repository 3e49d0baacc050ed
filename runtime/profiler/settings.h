/* TAU's variables, from tau.conf and the environment. profiler.h has the functions that read any.
 */
#ifndef RUNTIME_PROFILER_SETTINGS_H
#define RUNTIME_PROFILER_SETTINGS_H

#include "base/strlist.h"

#include <stdint.h>

enum profile_format { FORMAT_PROFILE, FORMAT_MERGED, FORMAT_SNAPSHOT, FORMAT_NONE };

struct settings {
    enum profile_format format;
    bool callpath, throttle;
    uint64_t callpath_depth, throttle_calls;
    double throttle_microseconds;
    struct strlist metrics;
    struct strlist events; /* those that the metrics need */
};

/* What is wrong or has no effect gets a note. A launcher chooses the events itself. */
void settings_read(struct settings *settings, bool launched);

/* Adds them to the metadata. */
void settings_record(const struct settings *settings);

#endif
