#include "bench/sweep/sweep.h"

#include "base/array.h"
#include "bench/sharing.h"
#include "bench/streams.h"

#include <string.h>

enum {
    LEAST_THREAD_BYTES = 2048,
    FIRST_ROUND_BYTES = 1 << 22, /* so that a small size spends little of its time in barriers */
    TRIES = 3,
};

int sweep_choose(struct sweep *sweep, const char *text, struct error *err)
{
    bool both = strcmp(text, "size,threads") == 0 || strcmp(text, "threads,size") == 0;
    sweep->over_sizes = both || strcmp(text, "size") == 0;
    sweep->over_threads = both || strcmp(text, "threads") == 0;
    if (sweep->over_sizes || sweep->over_threads)
        return 0;
    return error_set(err, "--sweep takes size, threads or size,threads, not '%.100s'", text);
}

/* The first threads of the sweep's group, on at most `bytes`. It borrows that group's CPUs. */
static struct workgroup part_of_group(const struct sweep *sweep, size_t threads, uint64_t bytes)
{
    struct workgroup group = *sweep->order.groups;
    group.cpus.count = threads;
    workgroup_fit(&group, sweep->order.kernel, bytes);
    return group;
}

static uint64_t bytes_of(const struct sweep *sweep, const struct workgroup *group)
{
    return workgroup_stream_bytes(group, sweep->order.kernel) * sweep->order.kernel->streams;
}

/* A long loop stride can round a size down to nothing, or to the one before. */
static int add_point(struct sweep *sweep, size_t threads, uint64_t most_bytes)
{
    struct workgroup group = part_of_group(sweep, threads, most_bytes);
    struct sweep_point point = {threads, bytes_of(sweep, &group)};
    const struct sweep_point *last =
        sweep->point_count ? &sweep->points[sweep->point_count - 1] : NULL;
    if (!point.bytes || (last && last->threads == threads && last->bytes == point.bytes))
        return 0;
    return ARRAY_PUSH(sweep->points, sweep->point_count, point);
}

/* The powers of two, and the sizes half-way between them. */
static uint64_t next_size(uint64_t bytes)
{
    return bytes % 3 ? bytes / 2 * 3 : bytes / 3 * 4;
}

static int add_sizes(struct sweep *sweep, size_t threads)
{
    uint64_t largest = bytes_of(sweep, sweep->order.groups);
    for (uint64_t bytes = LEAST_THREAD_BYTES; sweep->over_sizes && bytes + bytes / 8 < largest;
         bytes = next_size(bytes))
        if (bytes / threads >= LEAST_THREAD_BYTES && add_point(sweep, threads, bytes) < 0)
            return -1;
    return add_point(sweep, threads, largest);
}

int sweep_plan(struct sweep *sweep, struct error *err)
{
    const struct run_order *order = &sweep->order;
    if (streams_check_fit(order->groups, 1, order->kernel, order->topology, err) < 0)
        return -1;
    size_t most = order->groups->cpus.count;
    /* With a whole curve for each number of threads, doubling keeps the curves few. */
    for (size_t threads = 1; sweep->over_threads && threads < most;
         threads += sweep->over_sizes ? threads : 1)
        if (add_sizes(sweep, threads) < 0)
            return error_no_memory(err);
    return add_sizes(sweep, most) < 0 ? error_no_memory(err) : 0;
}

int sweep_measure(struct sweep *sweep, size_t index, struct strlist *notes, struct error *err)
{
    struct sweep_point *point = &sweep->points[index];
    struct workgroup group = part_of_group(sweep, point->threads, point->bytes);
    struct run_order order = sweep->order;
    order.groups = &group;
    if (order.least_seconds > 0)
        order.least_passes = 1 + FIRST_ROUND_BYTES / (point->bytes / point->threads);
    /* Trying again helps only against a disturbance that passes. */
    int tries = index > 0 && point[-1].shared ? 1 : TRIES;
    struct run_outcome outcome;
    struct sharing sharing;
    if (sharing_run(&order, tries, &outcome, &sharing, err) < 0)
        return -1;
    point->seconds = outcome.seconds;
    point->byte_rate = (double)outcome.work.bytes / outcome.seconds;
    point->flop_rate = (double)outcome.work.flops / outcome.seconds;
    point->latency = outcome.latency;
    point->shared = sharing.found;
    free(outcome.threads);
    if (sharing.found)
        strlist_add_once(notes, "the rows with a shared CPU show less than the machine can do");
    return 0;
}
