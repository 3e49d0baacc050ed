#include "bench/run.h"

#include "base/clock.h"
#include "bench/crash.h"
#include "bench/kernels/features.h"
#include "bench/streams.h"
#include "markerapi/likwid-marker.h"
#include "topology/binding.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

/* No round is longer than this many times all before it, lest a wrong estimate cost much time. */
enum { MOST_GROWTH = 8 };

/* A thread may take this long to read the clocks, and to wake at a barrier, on an idle machine. */
#define CLOCK_SECONDS 20e-6
#define WAKING_SECONDS 2e-3

struct team {
    const struct run_order *order;
    struct bench_thread *workers;
    size_t count;
    pthread_barrier_t barrier;
    pthread_mutex_t gate; /* held until all threads exist, or one could not be created */
    bool abandoned;
    _Atomic bool unready;          /* a thread could not be set up */
    uint64_t passes, round_passes; /* so far, and in the round to come */
};

struct bench_thread {
    struct team *team;
    const struct workgroup *group;
    const struct streams *streams;
    size_t index; /* in its group */
    pthread_t thread;
    bool failed;
    struct error err;
    double start, end, round_start;
    double kernel_seconds, cpu_seconds, lost_seconds;
    struct kernel_work work;
};

static double first_start(const struct team *team)
{
    double first = INFINITY;
    for (size_t i = 0; i < team->count; i++)
        first = fmin(first, team->workers[i].start);
    return first;
}

static double elapsed(const struct team *team)
{
    double last = 0;
    for (size_t i = 0; i < team->count; i++)
        last = fmax(last, team->workers[i].end);
    return last - first_start(team);
}

static const struct bench_thread *failed_worker(const struct team *team)
{
    for (size_t i = 0; i < team->count; i++)
        if (team->workers[i].failed)
            return &team->workers[i];
    return NULL;
}

static void charge_late_starts(struct team *team)
{
    double first = INFINITY;
    for (size_t i = 0; i < team->count; i++)
        first = fmin(first, team->workers[i].round_start);
    for (size_t i = 0; i < team->count; i++)
        team->workers[i].lost_seconds +=
            fmax(0, team->workers[i].round_start - first - WAKING_SECONDS);
}

/* The rounds so far tell how many passes fill the time, so no separate calibration is needed. */
static void plan_next_round(struct team *team)
{
    team->passes += team->round_passes;
    double growth = failed_worker(team) ? 0 : team->order->least_seconds / elapsed(team) - 1;
    team->round_passes =
        growth > 0 ? (uint64_t)ceil((double)team->passes * fmin(growth + 0.01, MOST_GROWTH)) : 0;
}

static double thread_cpu_seconds(void)
{
    return (double)clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) / NANOSECONDS_PER_SECOND;
}

/* Reading the CPU time is a system call: too slow to be timed, and a likely place to lose the CPU.
 */
static void run_round(struct bench_thread *worker, void *const parts[],
                      struct kernel_registers *registers)
{
    const struct team *team = worker->team;
    const struct kernel *kernel = team->order->kernel;
    size_t elements = worker->group->elements;
    worker->round_start = clock_seconds();
    double cpu_before = thread_cpu_seconds(), start = clock_seconds();
    worker->failed = crash_net_run(kernel, parts, elements * kernel->element_size,
                                   team->round_passes, registers, &worker->err) < 0;
    worker->end = clock_seconds();
    double cpu = thread_cpu_seconds() - cpu_before;
    worker->lost_seconds += fmax(0, clock_seconds() - worker->round_start - cpu - CLOCK_SECONDS);
    worker->cpu_seconds += cpu;
    worker->kernel_seconds += worker->end - start;
    if (!team->passes)
        worker->start = start;
    kernel_work_add(&worker->work, kernel_count(kernel, elements, team->round_passes));
}

static void run_rounds(struct bench_thread *worker, void *const parts[])
{
    struct team *team = worker->team;
    struct kernel_registers registers;
    kernel_prepare(team->order->kernel, &registers);
    while (team->round_passes) {
        run_round(worker, parts, &registers);
        pthread_barrier_wait(&team->barrier);
        if (worker == team->workers) {
            charge_late_starts(team);
            plan_next_round(team);
        }
        pthread_barrier_wait(&team->barrier);
    }
}

static void *work(void *argument)
{
    struct bench_thread *worker = argument;
    struct team *team = worker->team;
    const struct run_order *order = team->order;
    pthread_mutex_lock(&team->gate);
    pthread_mutex_unlock(&team->gate);
    if (team->abandoned)
        return NULL;

    void *parts[KERNEL_MOST_STREAMS];
    int cpu = worker->group->cpus.ids[worker->index];
    SCOPED(crash_net_close) struct crash_net net = {0};
    if (bind_thread_to_cpu(order->topology, cpu, &worker->err) < 0 ||
        (order->kernel->from_file && crash_net_open(&net, &worker->err) < 0))
        team->unready = worker->failed = true;
    streams_claim(worker->streams, worker->group, worker->index, order->kernel, parts);
    if (order->region)
        likwid_markerRegisterRegion(order->region);
    pthread_barrier_wait(&team->barrier);
    if (team->unready)
        return NULL;

    if (order->region)
        likwid_markerStartRegion(order->region);
    run_rounds(worker, parts);
    if (order->region)
        likwid_markerStopRegion(order->region);
    return NULL;
}

static int run_team(struct team *team, struct error *err)
{
    int failure = pthread_barrier_init(&team->barrier, NULL, team->count);
    if (failure)
        return error_system(err, failure, "cannot make a barrier");
    size_t started = 0;
    pthread_mutex_lock(&team->gate);
    for (struct bench_thread *worker = team->workers; !failure && started < team->count; worker++) {
        failure = pthread_create(&worker->thread, NULL, work, worker);
        started += !failure;
    }
    team->abandoned = failure;
    pthread_mutex_unlock(&team->gate);
    for (size_t i = 0; i < started; i++)
        pthread_join(team->workers[i].thread, NULL);
    pthread_barrier_destroy(&team->barrier);

    if (failure)
        return error_system(err, failure, "cannot start thread %zu", started);
    const struct bench_thread *failed = failed_worker(team);
    return failed ? error_set(err, "%s", failed->err.message) : 0;
}

static int assign_workers(struct team *team, struct streams *streams, struct error *err)
{
    const struct run_order *order = team->order;
    struct bench_thread *worker = team->workers;
    for (size_t g = 0; g < order->group_count; g++) {
        const struct workgroup *group = &order->groups[g];
        if (streams_map(&streams[g], group, order->kernel, order->topology, err) < 0)
            return -1;
        for (size_t i = 0; i < group->cpus.count; i++)
            *worker++ = (struct bench_thread){team, group, &streams[g], i};
    }
    return 0;
}

static int gather(const struct team *team, struct run_outcome *outcome, struct error *err)
{
    *outcome = (struct run_outcome){team->passes, elapsed(team), .thread_count = team->count};
    outcome->threads = calloc(team->count, sizeof *outcome->threads);
    if (!outcome->threads)
        return error_no_memory(err);
    double start = first_start(team), kernel_seconds = 0;
    for (size_t i = 0; i < team->count; i++) {
        const struct bench_thread *worker = &team->workers[i];
        outcome->threads[i] = (struct thread_outcome){
            worker->group->cpus.ids[worker->index], worker->end - start, worker->work,
            worker->kernel_seconds,
            1 - worker->lost_seconds / (worker->cpu_seconds + worker->lost_seconds)};
        kernel_work_add(&outcome->work, worker->work);
        kernel_seconds += worker->kernel_seconds;
    }
    double lines = (double)outcome->work.bytes / KERNEL_LINE_BYTES;
    outcome->latency = team->order->kernel->content == KERNEL_CHAIN ? kernel_seconds / lines : NAN;
    return 0;
}

int run_check_kernel(const struct kernel *kernel, struct error *err)
{
    const char *missing = kernel_missing_feature(kernel);
    if (!missing)
        return 0;
    int bits = kernel->features & FEATURE_SVE ? kernel_sve_bits() : 0;
    if (!bits)
        return error_set(err, "%s needs %s, which this CPU does not have", kernel->name, missing);
    return error_set(err, "%s is for vectors of %d bits, but here they have %d%s", kernel->name,
                     kernel->sve_bits, bits,
                     kernel->from_file ? " (a kernel's name gives its length, as in NAME_sve256)"
                                       : "");
}

int run_kernel(const struct run_order *order, struct run_outcome *outcome, struct error *err)
{
    const struct kernel *kernel = order->kernel;
    if (run_check_kernel(kernel, err) < 0 || binding_check(order->topology, err) < 0 ||
        streams_check_fit(order->groups, order->group_count, kernel, order->topology, err) < 0)
        return -1;

    struct team team = {order, .gate = PTHREAD_MUTEX_INITIALIZER,
                        .round_passes = order->least_passes};
    for (size_t g = 0; g < order->group_count; g++)
        team.count += order->groups[g].cpus.count;
    if (!team.count || team.count > WORKGROUP_MOST_THREADS)
        return error_set(err, "a run has 1 to %d threads, not %zu", WORKGROUP_MOST_THREADS,
                         team.count);
    team.workers = calloc(team.count, sizeof *team.workers);
    struct streams *streams = calloc(order->group_count, sizeof *streams);
    int status =
        team.workers && streams ? assign_workers(&team, streams, err) : error_no_memory(err);
    if (status == 0)
        status = run_team(&team, err);
    if (status == 0)
        status = gather(&team, outcome, err);
    for (size_t g = 0; streams && g < order->group_count; g++)
        streams_unmap(&streams[g]);
    free(streams);
    free(team.workers);
    return status;
}
