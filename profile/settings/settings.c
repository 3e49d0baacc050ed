#include "profile/settings/settings.h"

#include "base/array.h"
#include "base/output.h"
#include "launch/analyst.h"
#include "launch/roster.h"
#include "profile/api/TAU.h"
#include "profile/output/metrics.h"
#include "result/live/keys.h"
#include "sampling/stacks.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The kernel's timer takes no shorter period. */
enum { SHORTEST_MICROSECONDS = 10, DEFAULT_UNWIND_DEPTH = 10, DEFAULT_GAUGE_SECONDS = 10 };
static const double LONGEST_PERIOD = 1e15;

/* TAU_EBS_SOURCE as the name of a metric; NULL if the clock is sampled. */
static const char *sampled_metric(struct variables *variables)
{
    static const char *const clocks[] = {"itimer", "cpu-clock", "task-clock"};
    const char *source = variables_text(variables, "TAU_EBS_SOURCE");
    const char *event = source ? metrics_event(source) : NULL;
    for (size_t i = 0; event && i < ARRAY_LENGTH(clocks); i++)
        if (strcasecmp(event, clocks[i]) == 0)
            return NULL;
    return event ? source : NULL;
}

static uint64_t read_period(struct variables *variables, bool clock)
{
    if (!variables_text(variables, "TAU_EBS_PERIOD"))
        return 0;
    double period = variables_number(variables, "TAU_EBS_PERIOD", CHANNEL_DEFAULT_MICROSECONDS);
    double usable = fmin(fmax(period, clock ? SHORTEST_MICROSECONDS : 1), LONGEST_PERIOD);
    if (usable != period)
        strlist_addf(variables->notes, "TAU_EBS_PERIOD is out of range; using %.0f", usable);
    return (uint64_t)usable;
}

static uint32_t read_depth(struct variables *variables)
{
    if (!variables_flag(variables, "TAU_EBS_UNWIND", false))
        return 1;
    if (!FEED_HAS_REGISTERS) {
        strlist_add(variables->notes, "TAU_EBS_UNWIND needs x86-64 or AArch64, and has no effect");
        return 1;
    }
    double callers = variables_number(variables, "TAU_EBS_UNWIND_DEPTH", DEFAULT_UNWIND_DEPTH);
    return callers >= 1 && callers < STACKS_MOST_FRAMES ? (uint32_t)callers + 1
                                                        : STACKS_MOST_FRAMES;
}

static void read_sampling(struct sampling_request *request, struct variables *variables)
{
    request->is_for_analyst = variables_text(variables, ANALYST_VARIABLE);
    request->has_chosen_depth = variables_text(variables, "TAU_EBS_UNWIND_DEPTH");
    const char *metric = sampled_metric(variables);
    snprintf(request->event, sizeof request->event, "%s", metric ? metrics_event(metric) : "");
    request->period = read_period(variables, !metric);
    request->depth = read_depth(variables);
    request->resolution = variables_choice(variables, "TAU_EBS_RESOLUTION", SAMPLING_RESOLUTIONS);
    const char *groups = variables_text(variables, "TAU_EBS_GROUP");
    if (groups && strlen(groups) >= sizeof request->groups)
        strlist_add(variables->notes, "TAU_EBS_GROUP is too long, and has no effect");
    else if (groups)
        snprintf(request->groups, sizeof request->groups, "%s", groups);
    const char *routines = variables_text(variables, SAMPLED_ROUTINES_VARIABLE);
    snprintf(request->routines, sizeof request->routines, "%s", routines ? routines : "");
}

static void read_metrics(struct tau_settings *settings, struct variables *variables)
{
    const char *listed = variables_text(variables, KEY_METRICS);
    if (listed)
        metrics_split(&settings->metrics, listed);
    for (int i = 1; !listed && i <= TAU_MAX_COUNTERS; i++) {
        char name[32];
        snprintf(name, sizeof name, "COUNTER%d", i);
        if (variables_text(variables, name))
            strlist_add_once(&settings->metrics, "%s", variables_text(variables, name));
    }
    /* The samples of an event have no value in any other metric. */
    if (settings->sampled && sampled_metric(variables))
        strlist_add_once(&settings->metrics, "%s", sampled_metric(variables));
    while (settings->metrics.count > TAU_MAX_COUNTERS) {
        char **last = &settings->metrics.items[--settings->metrics.count];
        strlist_addf(&settings->notes, "the metric %s is left out: the limit is %d", *last,
                     TAU_MAX_COUNTERS);
        free(*last);
        *last = NULL;
    }
    for (size_t i = 0; i < settings->metrics.count; i++) {
        const char *event = metrics_event(settings->metrics.items[i]);
        if (event)
            strlist_add_once(&settings->events, "%s", event);
    }
}

static const struct trace_format *read_trace(struct variables *variables)
{
    struct error ignored;
    if (!variables_flag(variables, "TAU_TRACE", false))
        return NULL;
    const struct trace_format *format =
        trace_format(variables_text(variables, "TAU_TRACE_FORMAT"), &variables->fault);
    if (!format) {
        format = trace_format(NULL, &ignored);
        variables_fall_back(variables, "writing", format->file);
    }
    return format;
}

/* TAU's own filter is a plug-in, which job scripts load as "libTAU-filter-plugin.so(FILE)". */
static void read_plugins(char path[static PATH_MAX], struct variables *variables)
{
    static const char start[] = "libTAU-filter-plugin.so(";
    const char *plugins = variables_text(variables, "TAU_PLUGINS");
    const char *found = plugins ? strstr(plugins, start) : NULL;
    int length = found ? (int)strcspn(found + strlen(start), ")") : 0;
    if (plugins && (!found || strlen(plugins) > sizeof start + length))
        strlist_addf(variables->notes, "TAU_PLUGINS: no plug-in is supported but %sFILE)", start);
    if (!length)
        return;
    char named[PATH_MAX];
    snprintf(named, sizeof named, "%.*s", length, found + strlen(start));
    snprintf(path, PATH_MAX, "%s", variables_from_start(variables, named));
}

static void note_unsupported(struct variables *variables)
{
    if (variables_flag(variables, "TAU_COMPENSATE", false))
        strlist_add(variables->notes, "TAU_COMPENSATE is not supported, and has no effect");
    const char *action = variables_text(variables, "TAU_SIGUSR1_ACTION");
    if (action && strcasecmp(action, "profiles") != 0)
        strlist_addf(variables->notes,
                     "TAU_SIGUSR1_ACTION=%s is not supported: SIGUSR1 writes profiles", action);
}

static struct profiler_settings read_profiler(struct tau_settings *settings)
{
    struct variables *variables = &settings->variables;
    bool by_peer = variables_flag(variables, "TAU_COMM_MATRIX", false);
    return (struct profiler_settings){
        .events = (const char *const *)settings->events.items,
        .family = variables_text(variables, ROSTER_FAMILY_VARIABLE),
        .analyst = (int)variables_number(variables, ANALYST_VARIABLE, 0),
        .throttled_call = settings->throttle_calls + 1,
        .throttle_seconds = settings->throttle ? settings->throttle_microseconds / 1e6 : 0,
        /* Hatchet cannot read a profile in which a user event has a path. */
        .keeps_mpi_contexts = variables_flag(variables, "TAU_EVENT_PATHS", false),
        .keeps_contexts =
            settings->callpath_depth > 0 && variables_flag(variables, "TAU_EVENT_PATHS", true),
        .tracks_messages =
            variables_flag(variables, "TAU_TRACK_MESSAGE", false) || by_peer || settings->trace,
        .by_peer = by_peer,
        .synchronises_collectives = variables_flag(variables, "TAU_COLLECTIVE_SYNC", false),
        .splits_by_site = variables_flag(variables, "TAU_CALLSITE", false),
        .has_phases = variables_flag(variables, PHASES_VARIABLE, false),
        .splits_by_size = variables_flag(variables, PARAMETERS_VARIABLE, false),
        .tracks_crashes = variables_flag(variables, "TAU_TRACK_SIGNALS", false),
        .periodic_gauges =
            variables_flag(variables, "TAU_TRACK_MEMORY_FOOTPRINT", false) << GAUGE_FOOTPRINT |
            variables_flag(variables, "TAU_TRACK_HEADROOM", false) << GAUGE_HEADROOM |
            variables_flag(variables, "TAU_TRACK_LOAD", false) << GAUGE_LOAD |
            variables_flag(variables, "TAU_TRACK_POWER", false) << GAUGE_POWER,
        .gauge_seconds =
            variables_number(variables, "TAU_INTERRUPT_INTERVAL", DEFAULT_GAUGE_SECONDS),
    };
}

void settings_read(struct tau_settings *settings, const char *program, bool counts_heap)
{
    struct variables *variables = &settings->variables;
    *settings = (struct tau_settings){0};
    variables_open(variables, program, &settings->notes);
    settings->start_folder = variables_from_start(variables, ".");
    settings->profile_folder = variables_path(variables, "PROFILEDIR");
    settings->trace_folder = variables_path(variables, "TRACEDIR");
    settings->select_file = variables_path(variables, "TAU_SELECT_FILE");
    settings->makefile = variables_text(variables, "TAU_MAKEFILE");
    settings->trace = read_trace(variables);
    settings->sampled = variables_flag(variables, "TAU_SAMPLING", false);
    /* A trace holds no samples. */
    settings->format =
        variables_flag(variables, "TAU_PROFILE", !settings->trace || settings->sampled)
            ? variables_choice(variables, KEY_FORMAT, PROFILE_FORMATS)
            : FORMAT_NONE;
    settings->callpath = variables_flag(variables, KEY_CALLPATH, false);
    settings->callpath_depth = (uint64_t)variables_number(variables, KEY_CALLPATH_DEPTH, 2);
    settings->throttle = variables_flag(variables, "TAU_THROTTLE", true);
    settings->throttle_calls = (uint64_t)variables_number(variables, "TAU_THROTTLE_NUMCALLS", 1e5);
    settings->throttle_microseconds = variables_number(variables, "TAU_THROTTLE_PERCALL", 10);
    settings->verbose = variables_flag(variables, "TAU_VERBOSE", false);
    settings->tracks_heap = variables_flag(variables, "TAU_TRACK_HEAP", counts_heap);
    settings->tracks_leaks = variables_flag(variables, "TAU_TRACK_MEMORY_LEAKS", false);
    if (settings->sampled)
        read_sampling(&settings->sampling, variables);
    read_metrics(settings, variables);
    read_plugins(settings->plugin_select_file, variables);
    note_unsupported(variables);
    settings->profiler = read_profiler(settings);
}

void settings_choose_kind(struct tau_settings *settings, bool phases, bool parameters)
{
    struct profiler_settings *profiler = &settings->profiler;
    if (!variables_text(&settings->variables, PHASES_VARIABLE))
        profiler->has_phases = phases;
    if (!variables_text(&settings->variables, PARAMETERS_VARIABLE))
        profiler->splits_by_size = parameters;
    profiler->tracks_messages |= profiler->splits_by_size;
    if (profiler->has_phases && settings->callpath)
        strlist_add(&settings->notes, "TAU_CALLPATH has no effect in a phase profile");
}

int settings_check(const struct tau_settings *settings, struct error *err)
{
    const char *fault = settings->variables.fault.message;
    return *fault ? error_set(err, "%s", fault) : 0;
}

void settings_clear(struct tau_settings *settings)
{
    strlist_clear(&settings->metrics);
    strlist_clear(&settings->events);
    strlist_clear(&settings->notes);
    variables_clear(&settings->variables);
}

int settings_make_folder(char absolute[static PATH_MAX], const char *variable, const char *path,
                         struct error *err)
{
    char inside[PATH_MAX];
    int cause = output_make_folder(path, err) < 0 ? err->code : 0;
    if (!realpath(path, absolute))
        return error_system(err, cause ? cause : errno, "cannot create %s %s", variable, path);
    snprintf(inside, sizeof inside, "%s/.", path);
    if (access(inside, W_OK | X_OK) < 0)
        return error_system(err, errno, "cannot write to %s %s", variable, absolute);
    return 0;
}
