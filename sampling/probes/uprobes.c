#include "sampling/probes/uprobes.h"

#include "base/sysfs.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { ALL_BUFFERS_BYTES = 256 << 20, LARGEST_BUFFER_BYTES = 16 << 20, EVERY_PROCESS = -1 };

static int open_everywhere(struct feed *feed, struct perf_event_attr attr, pid_t pid,
                           unsigned flags)
{
    for (int cpu = 0, limit = rings_cpu_limit(); cpu < limit; cpu++)
        if (feed_open(feed, attr, pid, cpu, flags) < 0)
            return -1;
    return 0;
}

/*
 * Related tasks may trade their inherited events at a context switch, after which the exit of one
 * takes the other's probes away. An inherited event that is read in its samples forbids the trade,
 * but exists only from Linux 6.12. `may_inherit` says whether it does.
 */
static int follow_family(struct feed *feed, pid_t pid, bool *may_inherit)
{
    struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE,
                                   .config = PERF_COUNT_SW_DUMMY,
                                   .sample_type = PERF_SAMPLE_READ,
                                   .exclude_kernel = true};
    *may_inherit = open_everywhere(feed, attr, pid, FEED_TRACKS) == 0;
    attr.sample_type = 0;
    return *may_inherit ? 0 : open_everywhere(feed, attr, pid, FEED_TRACKS);
}

/* These cannot be inherited: the kernel would look for the path in the program, and fail fork(). */
static int open_one_by_one(struct feed *feed, const struct probe_points *points,
                           const struct choice *choice)
{
    long long type;
    if (sysfs_read_integer(&type, "/sys/bus/event_source/devices/uprobe/type") < 0)
        return -1;
    for (const struct probe *probe = points->probes; probe < points->probes + points->count;
         probe++) {
        struct perf_event_attr attr = {.type = (uint32_t)type,
                                       .config1 = (uintptr_t)choice->modules[probe->site.file].path,
                                       .config2 = probe->site.offset,
                                       .sample_period = 1};
        if (open_everywhere(feed, attr, EVERY_PROCESS, 0) < 0)
            return -1;
    }
    return 0;
}

static int explain(int failure, struct error *err)
{
    if (failure == EACCES || failure == EPERM)
        return error_set(err, "uprobes need root or CAP_SYS_ADMIN");
    if (failure == ENOENT)
        return error_set(err, "this kernel has no uprobes");
    return error_system(err, failure, "the kernel refused the uprobes");
}

int uprobes_open(struct feed *feed, struct trace_event *event, const struct probe_points *points,
                 const struct choice *choice, pid_t pid, struct error *err)
{
    bool inherited;
    feed->stack_bytes = sizeof(uint64_t);
    feed->whole_state = points->in_go;
    if (follow_family(feed, pid, &inherited) < 0)
        return explain(errno, err);
    bool joint = trace_event_define(event, points, choice);
    struct perf_event_attr attr = {
        .type = PERF_TYPE_TRACEPOINT, .config = event->id, .sample_period = 1};
    inherited &= joint;
    if ((joint ? open_everywhere(feed, attr, inherited ? pid : EVERY_PROCESS, 0)
               : open_one_by_one(feed, points, choice)) < 0)
        return explain(errno, err);

    size_t bytes = LARGEST_BUFFER_BYTES;
    while (bytes * feed->rings.count > ALL_BUFFERS_BYTES)
        bytes /= 2;
    if (rings_map(&feed->rings, bytes, err) < 0)
        return -1;
    if (!inherited) {
        /* Reading a record must not make more of them, if the C library is probed. */
        char filter[64];
        snprintf(filter, sizeof filter, "common_pid != %d", (int)getpid());
        rings_control(&feed->rings, PERF_EVENT_IOC_SET_FILTER, filter);
        rings_control(&feed->rings, PERF_EVENT_IOC_ENABLE, NULL);
    }
    return 0;
}
