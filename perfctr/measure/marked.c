#include "perfctr/measure/marked.h"

#include "base/clock.h"
#include "perfctr/regions/folder.h"
#include "perfctr/regions/regions.h"

#include <unistd.h>

/* A run outside an MPI job gets a number that no other run on this host has. */
static uint64_t job_of(const struct measure_request *request)
{
    uint64_t identity[] = {(uint64_t)getpid(), clock_nanoseconds(CLOCK_MONOTONIC)};
    return request->job ? request->job : keyset_hash(identity, sizeof identity) | 1;
}

static struct regions *prepare_regions(const struct experiment *experiment, struct error *err)
{
    const struct measure_request *request = experiment->request;
    return regions_prepare(&(struct regions_request){.result = experiment->result,
                                                     .machine = experiment->machine,
                                                     .run = experiment->result->run,
                                                     .repeat = experiment->repeat,
                                                     .rank = request->rank,
                                                     .host = experiment->host,
                                                     .sets = experiment->sets,
                                                     .arguments = request->groups,
                                                     .set_count = experiment->set_count,
                                                     .cpus = experiment->cpus.ids,
                                                     .cpu_count = experiment->cpus.count,
                                                     .pinned = request->placement != NULL,
                                                     .job = job_of(request),
                                                     .strict = request->strict,
                                                     .functions = request->functions,
                                                     .record_folder = request->record_dir},
                           err);
}

static int add_library_folder(struct experiment *experiment, struct error *err)
{
    /* That folder holds liblikwid alone, so a program gets the one that can read the brief. */
    char folder[PATH_MAX];
    if (install_path(folder, INSTALL_PRIVATE_LIB, "marker", err) < 0)
        return -1;
    launch_prefer_libraries(&experiment->launch, folder);
    return 0;
}

/* A child may be about to end too. A daemon is not, so the wait is short. */
static void await_stragglers(const struct experiment *experiment)
{
    enum { PATIENCE_MILLISECONDS = 2000 };
    for (int waited = 0, pause = 1; waited < PATIENCE_MILLISECONDS; waited += pause) {
        if (!regions_is_in_use(experiment->regions))
            return;
        pause = waited / 8 + 1;
        usleep((useconds_t)pause * 1000);
    }
}

/* Under --record-dir, the records of a finished repeat stay until the result is delivered. */
static void put_away(struct experiment *experiment)
{
    struct regions *regions = experiment->regions;
    if (regions && experiment->request->record_dir && !regions_is_kept(regions)) {
        strlist_add(&experiment->earlier_records, regions_folder(regions));
        regions_keep(regions);
    }
    regions_free(regions);
    experiment->regions = NULL;
    witness_dismiss(&experiment->witness);
}

/* So that a program that was not rebuilt still has its parallel regions measured. */
static int preload_profiler(struct launch *launch, struct error *err)
{
    if (launch_preload_first(launch, INSTALL_LIB, "libTAU-openmp.so.0", err) < 0 ||
        launch_preload(launch, INSTALL_LIB, "libTAU.so.0", err) < 0)
        return -1;
    return launch_preload(launch, INSTALL_LIB, "liblikwid.so.5", err);
}

static void ask_for_samples(struct launch *launch)
{
    launch_setenv(launch, "TAU_SAMPLING", "1");
    if (!launch_getenv(launch, "TAU_EBS_PERIOD") && !launch_getenv(launch, "TAU_EBS_SOURCE"))
        launch_setenv(launch, "TAU_EBS_PERIOD", "1000");
}

int marked_run(struct experiment *experiment, struct error *err)
{
    bool is_first_run = !experiment->regions;
    if (is_first_run && add_library_folder(experiment, err) < 0)
        return -1;
    if (is_first_run && experiment->request->functions &&
        preload_profiler(&experiment->launch, err) < 0)
        return -1;
    if (is_first_run && experiment->request->samples)
        ask_for_samples(&experiment->launch);
    put_away(experiment);
    experiment->regions = prepare_regions(experiment, err);
    if (!experiment->regions)
        return -1;
    launch_putenv(&experiment->launch, regions_environment(experiment->regions));
    if (experiment->request->observer.abandoned)
        witness_start(&experiment->witness, experiment->request->observer.abandoned,
                      experiment->earlier_records.count ? experiment->request->record_dir
                                                        : regions_folder(experiment->regions));
    if (experiment_start(experiment, err) < 0 || regions_open_units(experiment->regions, err) < 0 ||
        experiment_announce(experiment, err) < 0 || experiment_release(experiment, err) < 0)
        return -1;
    child_wait(&experiment->child, CHILD_NO_DEADLINE);
    await_stragglers(experiment);
    return regions_gather(experiment->regions, err);
}

void marked_forget(struct experiment *experiment)
{
    put_away(experiment);
    for (size_t i = 0; i < experiment->earlier_records.count; i++)
        records_folder_remove(experiment->earlier_records.items[i]);
    strlist_clear(&experiment->earlier_records);
}
