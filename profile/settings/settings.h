/* All that TAU's variables say. libTAU, tau_exec and tau_pin read them through this alone. */
#ifndef PROFILE_SETTINGS_SETTINGS_H
#define PROFILE_SETTINGS_SETTINGS_H

#include "profile/output/publish.h"
#include "profile/settings/variables.h"
#include "runtime/profiler/settings.h"
#include "sampling/channel.h"
#include "trace/format.h"

#define PHASES_VARIABLE "TAU_PROFILE_PHASE"
#define PARAMETERS_VARIABLE "TAU_PROFILE_PARAM"

/* A text is NULL if its variable is unset. */
struct tau_settings {
    const char *profile_folder, *trace_folder, *select_file, *makefile;
    const char *start_folder;          /* stands in for a folder that is unset */
    char plugin_select_file[PATH_MAX]; /* from TAU_PLUGINS; "" for none */
    enum profile_format format;
    const struct trace_format *trace; /* NULL unless the process is traced */
    bool callpath, throttle, verbose;
    uint64_t callpath_depth, throttle_calls;
    double throttle_microseconds;
    struct strlist metrics;
    struct strlist events; /* those that the metrics need */
    bool sampled;
    struct sampling_request sampling;
    bool tracks_heap, tracks_leaks;
    struct profiler_settings profiler; /* but for its folder, rank and functions */

    struct strlist notes; /* what has no effect, or another than was asked for */
    struct variables variables;
};

/* `counts_heap` says that tau_exec -memory is at work, which turns TAU_TRACK_HEAP on by default. */
void settings_read(struct tau_settings *settings, const char *program, bool counts_heap);

/* Turns phases and the rows for message sizes on or off, unless a variable decides that. */
void settings_choose_kind(struct tau_settings *settings, bool phases, bool parameters);

/* Fails if a value means nothing. */
int settings_check(const struct tau_settings *settings, struct error *err);

void settings_clear(struct tau_settings *settings);

/* Makes the folder that a variable names, checks that it takes files, and gives its whole path. */
int settings_make_folder(char absolute[static PATH_MAX], const char *variable, const char *path,
                         struct error *err);

#endif
