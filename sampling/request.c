#include "sampling/request.h"

#include "base/array.h"
#include "profile/output/metrics.h"
#include "runtime/profiler/metadata.h"
#include "runtime/profiler/profiler.h"
#include "sampling/stacks.h"

#include <stdio.h>
#include <string.h>

/* The kernel's timer takes no shorter period. */
enum { SHORTEST_MICROSECONDS = 10, DEFAULT_DEPTH = 10 };
static const double LONGEST_PERIOD = 1e15;

static const char *const RESOLUTIONS[] = {
    [SAMPLES_BY_LINE] = "line",
    [SAMPLES_BY_FUNCTION] = "function",
    [SAMPLES_BY_FILE] = "file",
};

bool sampling_is_wanted(void)
{
    return profiler_flag("TAU_SAMPLING", false);
}

const char *sampling_metric(void)
{
    static const char *const clocks[] = {"itimer", "cpu-clock", "task-clock"};
    const char *source = sampling_is_wanted() ? profiler_setting("TAU_EBS_SOURCE") : NULL;
    const char *event = source ? metrics_event(source) : NULL;
    for (size_t i = 0; event && i < ARRAY_LENGTH(clocks); i++)
        if (strcasecmp(event, clocks[i]) == 0)
            return NULL;
    return event ? source : NULL;
}

static enum sample_resolution read_resolution(void)
{
    const char *name = profiler_setting("TAU_EBS_RESOLUTION");
    for (size_t i = 0; name && i < ARRAY_LENGTH(RESOLUTIONS); i++)
        if (strcasecmp(name, RESOLUTIONS[i]) == 0)
            return (enum sample_resolution)i;
    if (name)
        profiler_note("TAU_EBS_RESOLUTION=%s is not line, function or file; using line", name);
    return SAMPLES_BY_LINE;
}

static uint64_t read_period(bool clock)
{
    if (!profiler_setting("TAU_EBS_PERIOD"))
        return 0;
    double period = profiler_number("TAU_EBS_PERIOD", CHANNEL_DEFAULT_MICROSECONDS);
    double usable = fmin(fmax(period, clock ? SHORTEST_MICROSECONDS : 1), LONGEST_PERIOD);
    if (usable != period)
        profiler_note("TAU_EBS_PERIOD is out of range; using %.0f", usable);
    return (uint64_t)usable;
}

static uint32_t read_depth(void)
{
    if (!profiler_flag("TAU_EBS_UNWIND", false))
        return 1;
    if (!FEED_HAS_REGISTERS) {
        profiler_note("TAU_EBS_UNWIND needs x86-64 or AArch64, and has no effect");
        return 1;
    }
    double callers = profiler_number("TAU_EBS_UNWIND_DEPTH", DEFAULT_DEPTH);
    return callers >= 1 && callers < STACKS_MOST_FRAMES ? (uint32_t)callers + 1
                                                        : STACKS_MOST_FRAMES;
}

void sampling_request_read(struct sampling_request *request)
{
    const char *metric = sampling_metric();
    snprintf(request->event, sizeof request->event, "%s", metric ? metrics_event(metric) : "");
    request->period = read_period(!metric);
    request->depth = read_depth();
    request->resolution = read_resolution();
}

void sampling_describe(const struct channel *channel)
{
    corescope_metadata("TAU_SAMPLING", "on");
    corescope_metadata("TAU_EBS_SOURCE", channel->event);
    metadata_add_number("TAU_EBS_PERIOD", (long long)channel->period);
    corescope_metadata("TAU_EBS_RESOLUTION", RESOLUTIONS[channel->request.resolution]);
    corescope_metadata("TAU_EBS_UNWIND", channel->request.depth > 1 ? "on" : "off");
    metadata_add_number("TAU_EBS_UNWIND_DEPTH", channel->request.depth - 1);
    corescope_metadata("Sampled Modes", channel->with_kernel ? "user and kernel" : "user");
}
