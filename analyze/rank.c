#include "analyze/rank.h"

#include "analyze/counting.h"
#include "analyze/watch.h"
#include "analyze/workspace.h"
#include "base/clock.h"
#include "base/host.h"
#include "base/secrets.h"
#include "base/text.h"
#include "launch/analyst.h"
#include "launch/executable.h"
#include "perfctr/counters/probe.h"
#include "perfctr/regions/regions.h"
#include "profile/exec/options.h"
#include "result/input.h"
#include "result/live/record.h"
#include "result/live/start_up.h"
#include "result/machine.h"
#include "result/runfile.h"
#include "result/usage.h"
#include "runtime/core/ticks.h"
#include "topology/load.h"

#include <stdlib.h>
#include <unistd.h>

#define TIME_GROUP "TIME"
#define SAMPLING_MICROSECONDS "2000"

struct measuring {
    const struct analysis_request *request;
    struct rank rank;
    const char *folder;
    struct child *child;

    struct result *result;
    int32_t machine;
    char host[HOST_NAME_SIZE];
    struct cpulist cpus; /* that the rank was given */
    struct strlist words;
    struct launch launch;
    struct regions *regions; /* NULL for a static program */
    const char *no_profile;
    struct counting counting;
    struct watch watch;
    double start_up; /* the seconds that were left out */
};

static void measuring_clear(struct measuring *measuring)
{
    if (measuring->regions)
        regions_keep(measuring->regions);
    regions_free(measuring->regions);
    counting_clear(&measuring->counting);
    watch_clear(&measuring->watch);
    launch_clear(&measuring->launch);
    strlist_clear(&measuring->words);
    cpulist_clear(&measuring->cpus);
    result_free(measuring->result);
}

/* ---- Before the run ---- */

static int describe_run(struct measuring *measuring, char *const *command, struct error *err)
{
    struct result *result = measuring->result;
    /* Under likwid-pin, this process has only the first CPU of the program's. */
    struct topology *topology = topology_load(TOPOLOGY_IN_PROGRAM, err);
    int status =
        !topology || (measuring->machine = result_add_machine(result, topology, err)) < 0
            ? -1
            : cpulist_append(&measuring->cpus, &topology_domain(topology, "N")->compact, err);
    if (status == 0 && !topology->is_this_system)
        status = error_set(err, "cannot measure a machine that is only described; unset "
                                "HWLOC_XMLFILE and HWLOC_SYNTHETIC to run on this one");
    topology_free(topology);
    cpulist_sort(&measuring->cpus);
    host_name(measuring->host);
    strlist_add_all(&result->command, command);
    secrets_hide_command(&result->command);
    result->start_time = time(NULL);
    result->expected_ranks = measuring->rank.job_size > 1 ? measuring->rank.job_size : 0;
    result_add_run(result, run_id_new(measuring->rank.job_size));
    return status;
}

static uint64_t job_of(const struct measuring *measuring)
{
    return keyset_hash(measuring->folder,
                       (size_t)(basename(measuring->folder) - measuring->folder)) |
           1;
}

static bool may_sample(bool with_kernel)
{
    struct event_encoding encoding = COUNTER_DUMMY;
    encoding.exclude_kernel = !with_kernel;
    return counter_probe(&encoding, &COUNTER_THIS_THREAD) == 0;
}

/* What the user has set for other runs must not change what the rules read. */
static void set_variables(struct launch *launch)
{
    static char *const settings[] = {"PROFILEDIR",
                                     "TAU_TRACE",
                                     "TAU_METRICS",
                                     "TAU_EBS_SOURCE",
                                     "TAU_EBS_RESOLUTION",
                                     "TAU_EBS_GROUP",
                                     "TAU_COLLECTIVE_SYNC",
                                     "TAU_EBS_UNWIND_DEPTH=32",
                                     "TAU_CALLSITE=1",
                                     "TAU_TRACK_MESSAGE=1",
                                     "TAU_THROTTLE_PERCALL=0.5"};
    launch_putenv(launch, &(struct strlist){(char **)settings, sizeof settings / sizeof *settings});
    launch_setenv(launch, ANALYST_VARIABLE, "%d", (int)getpid());
    /* Samples in the kernel tell where page faults cost time. Without them, the faults are sampled.
     */
    if (!may_sample(true) && may_sample(false))
        launch_setenv(launch, "TAU_EBS_GROUP", "page-faults");
}

static int prepare_dynamic(struct measuring *measuring, struct error *err)
{
    const struct result_machine *machine = &measuring->result->machines[measuring->machine];
    struct event_set *time = event_set_resolve(
        &(struct event_target){machine->architecture, machine->clock_hz}, TIME_GROUP, err);
    struct regions_request request = {.result = measuring->result,
                                      .machine = measuring->machine,
                                      .run = measuring->result->run,
                                      .rank = measuring->rank.number,
                                      .host = measuring->host,
                                      .sets = &time,
                                      .arguments =
                                          &(struct strlist){(char *[]){TIME_GROUP, NULL}, 1},
                                      .set_count = 1,
                                      .cpus = measuring->cpus.ids,
                                      .cpu_count = measuring->cpus.count,
                                      .job = job_of(measuring),
                                      .functions = true,
                                      .record_folder = measuring->folder};
    measuring->regions = time ? regions_prepare(&request, err) : NULL;
    event_set_free(time);
    if (!measuring->regions)
        return -1;
    launch_putenv(&measuring->launch, regions_environment(measuring->regions));
    set_variables(&measuring->launch);
    const char *period =
        launch_getenv(&measuring->launch, "TAU_EBS_PERIOD") ? NULL : SAMPLING_MICROSECONDS;
    return exec_prepare(&(struct exec_choices){.io = true, .unwinding = true, .period = period},
                        &measuring->launch, err);
}

/* Nothing can be preloaded into it, but it can be sampled from outside. */
static int prepare_static(struct measuring *measuring, char *const *command, struct error *err)
{
    char path[PATH_MAX];
    measuring->no_profile = "the program is linked statically; link it with shared libraries";
    if (!may_sample(false))
        return 0;
    if (install_path(path, INSTALL_BIN, "tau_pin", err) < 0)
        return -1;
    strlist_add_all(&measuring->words, (char *[]){path, "--sample", "--", NULL});
    if (strlist_add_all(&measuring->words, command) < 0)
        return error_no_memory(err);
    launch_clear(&measuring->launch);
    if (launch_init(&measuring->launch, measuring->words.items, err) < 0)
        return -1;
    launch_setenv(&measuring->launch, "PROFILEDIR", "%s", measuring->folder);
    return 0;
}

static int prepare(struct measuring *measuring, char *const *command, struct error *err)
{
    if (launch_init(&measuring->launch, command, err) < 0) {
        measuring->child->status = launch_failure_status(err);
        return -1;
    }
    if (describe_run(measuring, command, err) < 0)
        return -1;
    counting_choose(&measuring->counting, &measuring->result->machines[measuring->machine]);
    return executable_is_static(measuring->launch.path) ? prepare_static(measuring, command, err)
                                                        : prepare_dynamic(measuring, err);
}

/* ---- The run ---- */

static void end_start_up(struct measuring *measuring)
{
    SCOPED(strlist_clear) struct strlist records = {0};
    struct error err;
    live_list(&records, regions_folder(measuring->regions), &err);
    for (size_t i = 0; i < records.count; i++)
        if (start_up_mark(records.items[i], ticks_read(), &err) < 0)
            strlist_add_once(&measuring->result->notes, "the start-up is not left out: %s",
                             err.message);
    counting_end_start_up(&measuring->counting);
    watch_look(&measuring->watch, measuring->child->pid);
    watch_end_start_up(&measuring->watch);
}

static double seconds_since(uint64_t start)
{
    return (double)(clock_nanoseconds(CLOCK_MONOTONIC) - start) / NANOSECONDS_PER_SECOND;
}

/* A time that the user gives overrides MPI_Pcontrol(). */
static void follow(struct measuring *measuring)
{
    struct child *child = measuring->child;
    uint64_t start = clock_nanoseconds(CLOCK_MONOTONIC), due;
    double skip = measuring->regions ? measuring->request->skip : 0;
    do {
        bool is_starting = measuring->regions && !measuring->start_up;
        if (is_starting && (skip ? seconds_since(start) >= skip : child->was_woken)) {
            measuring->start_up = seconds_since(start);
            end_start_up(measuring);
        }
        if (clock_nanoseconds(CLOCK_MONOTONIC) >= measuring->watch.due)
            watch_look(&measuring->watch, child->pid);
        double pause = counting_poll(&measuring->counting);
        if (skip && !measuring->start_up)
            pause = fmin(pause, fmax(skip - seconds_since(start), 0));
        due = clock_nanoseconds(CLOCK_MONOTONIC) +
              (uint64_t)(fmin(pause, 1) * NANOSECONDS_PER_SECOND);
    } while (!child_wait(child, due < measuring->watch.due ? due : measuring->watch.due));
    counting_stop(&measuring->counting);
    if (measuring->request->skip && !measuring->start_up)
        strlist_add(&measuring->result->notes,
                    measuring->regions
                        ? "the program ended before --skip was over, so nothing is left out"
                        : "--skip has no effect on a static program");
}

static int run(struct measuring *measuring, struct error *err)
{
    struct child *child = measuring->child;
    if (child_start(child, &measuring->launch, err) < 0)
        return -1;
    child_wake_on(child, ANALYST_SIGNAL);
    counting_open(
        &measuring->counting,
        (struct counter_site){.machine = &measuring->result->machines[measuring->machine],
                              .cpus = measuring->cpus.ids,
                              .cpu_count = measuring->cpus.count,
                              .pid = child->pid,
                              .on_exec = true,
                              .in_tool = true,
                              .job = measuring->rank.job_size > 1 ? job_of(measuring) : 0},
        measuring->result);
    if (child_release(child, err) < 0) {
        child->status = launch_failure_status(err);
        child->ended = true;
        return -1;
    }
    follow(measuring);
    return 0;
}

/* ---- After it ---- */

/* What could be read of damaged records still counts. */
static struct result_rank *gather(struct measuring *measuring, struct error *err)
{
    struct result *result = measuring->result;
    struct error cause;
    if (measuring->regions ? regions_gather(measuring->regions, &cause) < 0
                           : input_holds_profiles(measuring->folder) &&
                                 input_load(result, measuring->folder, NULL, NULL, &cause) < 0)
        strlist_add(&result->notes, cause.message);
    return result->rank_count ? result->ranks
                              : result_add_rank(result, measuring->rank.number, measuring->host,
                                                measuring->machine, err);
}

static void add_pair(struct strlist *metadata, const char *key, const char *value)
{
    if (value) {
        strlist_add(metadata, key);
        strlist_add(metadata, value);
    }
}

/* A script may have started a whole job. What was seen from outside then goes to its first rank. */
static void describe_ranks(const struct measuring *measuring)
{
    struct result *result = measuring->result;
    SCOPED_FREE char *cpus = cpulist_ranges(&measuring->cpus);
    SCOPED_FREE char *start_up =
        measuring->start_up ? text_format("%.3f", measuring->start_up) : NULL;
    for (struct result_rank *rank = result->ranks; rank < result->ranks + result->rank_count;
         rank++) {
        rank->machine = measuring->machine;
        rank->exit_status = measuring->child->status;
        rank->is_unfinished |= measuring->child->killed_by || measuring->child->interrupted_by;
        int size = rank->mpi_jobs > 0 ? (int)lround(rank->mpi_processes / rank->mpi_jobs) : 1;
        if (measuring->rank.job_size == 1 && size > 1 && size > result->expected_ranks)
            result->expected_ranks = size;
        add_pair(&rank->metadata, USAGE_GIVEN_CPUS, cpus);
        add_pair(&rank->metadata, USAGE_BATCH_JOB, measuring->rank.batch_id);
        add_pair(&rank->metadata, USAGE_START_UP, start_up);
        add_pair(&rank->metadata, USAGE_NO_PROFILE, measuring->no_profile);
    }
    watch_describe(&measuring->watch, measuring->child, &result->ranks->metadata);
}

static int save(struct measuring *measuring, struct error *err)
{
    struct result_rank *rank = gather(measuring, err);
    SCOPED_FREE char *path = text_format("%s/" WORKSPACE_RANK_FILE, measuring->folder);
    if (!rank || counting_describe(&measuring->counting, measuring->result, rank, err) < 0)
        return -1;
    describe_ranks(measuring);
    return path && !rank->metadata.failed ? runfile_save(measuring->result, path, err)
                                          : error_no_memory(err);
}

int rank_measure(const struct analysis_request *request, char *const *command, struct rank rank,
                 const char *folder, struct child *child, struct error *err)
{
    SCOPED(measuring_clear)
    struct measuring measuring = {request, rank, folder, child, result_new()};
    child->status = EXIT_FAILURE;
    if (!measuring.result)
        return error_no_memory(err);
    return prepare(&measuring, command, err) < 0 || run(&measuring, err) < 0
               ? -1
               : save(&measuring, err);
}
