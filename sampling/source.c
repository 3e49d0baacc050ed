#include "sampling/source.h"

#include "perfctr/counters/failure.h"
#include "perfctr/events/event_set.h"
#include "result/machine.h"
#include "topology/load.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { SOFTWARE_PERIOD = 1000, HARDWARE_PERIOD = 1000000 };

void source_clock(struct source *source, uint64_t microseconds)
{
    *source = (struct source){
        .name = "task-clock",
        .encodings = {{.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK, .scale = 1}},
        .encoding_count = 1,
        .period = microseconds * 1000,
        .with_kernel = FEED_HAS_REGISTERS,
    };
    memset(source->encodings[0].cpus, 0xff, sizeof source->encodings[0].cpus);
}

static struct event_set *resolve(const char *name, struct error *err)
{
    struct result *result = result_new();
    struct topology *topology = result ? topology_load(0, err) : NULL;
    int32_t machine = topology ? result_add_machine(result, topology, err) : -1;
    struct event_set *set = NULL;
    if (!result)
        error_no_memory(err);
    if (machine >= 0)
        set = event_set_resolve(&(struct event_target){result->machines[machine].architecture,
                                                       result->machines[machine].clock_hz},
                                name, err);
    topology_free(topology);
    result_free(result);
    return set;
}

/* Encodings for the same CPUs are the terms of a sum. */
static bool is_one_counter(const struct event *event)
{
    for (size_t i = 1; i < event->encoding_count; i++)
        if (strcmp(event->encodings[i].pmu, event->encodings[i - 1].pmu) == 0)
            return false;
    return event->scope == EVENT_THREAD && event->encoding_count &&
           event->encoding_count <= SOURCE_MOST_PMUS;
}

static int adopt(struct source *source, const struct event_set *set, struct error *err)
{
    if (set->event_count != 1 || set->metric_count)
        return error_set(err, "it is not a single event");
    const struct event *event = set->events;
    if (event->status != EVENT_OK)
        return error_set(err, "%s", event->reason);
    if (!is_one_counter(event))
        return error_set(err, "it is not one counter of a thread");
    snprintf(source->name, sizeof source->name, "%s", event->name);
    source->encoding_count = event->encoding_count;
    memcpy(source->encodings, event->encodings, event->encoding_count * sizeof *event->encodings);
    source->with_kernel = FEED_HAS_REGISTERS && !event->encodings->exclude_kernel;
    if (!source->period)
        source->period =
            event->encodings->type == PERF_TYPE_SOFTWARE ? SOFTWARE_PERIOD : HARDWARE_PERIOD;
    return 0;
}

int source_event(struct source *source, const char *name, uint64_t period, struct error *err)
{
    *source = (struct source){.period = period};
    struct event_set *set = resolve(name, err);
    int status = set ? adopt(source, set, err) : -1;
    event_set_free(set);
    return status;
}

static int open_on(struct source *source, const struct event_encoding *encoding, struct feed *feed,
                   pid_t tid, int cpu, unsigned flags)
{
    struct perf_event_attr attr = encoding_attr(encoding);
    attr.sample_period = source->period;
    if (source->with_kernel) {
        int status = feed_open(feed, attr, tid, cpu, flags);
        /* The kernel raises these in its own mode, so without that mode they never happen. */
        bool needs_kernel =
            attr.type == PERF_TYPE_SOFTWARE && (attr.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                                attr.config == PERF_COUNT_SW_CPU_MIGRATIONS);
        if (status == 0 || (errno != EACCES && errno != EPERM) || attr.exclude_user || needs_kernel)
            return status;
    }
    source->with_kernel = false;
    attr.exclude_kernel = attr.exclude_hv = true;
    return feed_open(feed, attr, tid, cpu, flags);
}

int source_open(struct source *source, struct feed *feed, pid_t tid, unsigned flags,
                struct error *err)
{
    for (int cpu = 0, limit = rings_cpu_limit(); cpu < limit; cpu++) {
        for (size_t i = 0; i < source->encoding_count; i++) {
            const struct event_encoding *encoding = &source->encodings[i];
            if (!encoding_has_cpu(encoding, cpu) ||
                open_on(source, encoding, feed, tid, cpu, flags | FEED_TRACKS) == 0)
                continue;
            char cause[COUNTER_FAILURE_SIZE];
            int failure = errno;
            counter_failure_text(cause, failure,
                                 source->with_kernel ? COUNTER_ACCESS_KERNEL : COUNTER_ACCESS_USER);
            error_format(err, 0, "%s", cause);
            err->code = failure;
            return -1;
        }
    }
    return feed->rings.count ? 0 : error_set(err, "no CPU can sample it");
}
