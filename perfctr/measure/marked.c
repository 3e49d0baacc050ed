#include "perfctr/measure/marked.h"

#include "base/clock.h"
#include "perfctr/regions/regions.h"

#include <unistd.h>

/* A run outside an MPI job gets a number that no other run on this host has. */
static uint64_t job_of(const struct measure_request *request)
{
    uint64_t identity[] = {(uint64_t)getpid(), clock_nanoseconds(CLOCK_MONOTONIC)};
    return request->job ? request->job : keyset_hash(identity, sizeof identity) | 1;
}

static struct regions *prepare_regions(const struct job *job, struct error *err)
{
    const struct measure_request *request = job->request;
    return regions_prepare(&(struct regions_request){.result = job->result,
                                                     .machine = job->machine,
                                                     .rank = request->rank,
                                                     .host = job->host,
                                                     .sets = job->sets,
                                                     .arguments = request->groups,
                                                     .set_count = job->set_count,
                                                     .cpus = job->cpus.ids,
                                                     .cpu_count = job->cpus.count,
                                                     .pinned = request->placement != NULL,
                                                     .job = job_of(request),
                                                     .strict = request->strict,
                                                     .functions = request->functions,
                                                     .record_folder = request->record_dir},
                           err);
}

static int add_library_folder(struct job *job, struct error *err)
{
    /* That folder holds liblikwid alone, so a program gets the one that can read the brief. */
    char folder[PATH_MAX];
    if (install_path(folder, INSTALL_PRIVATE_LIB, "marker", err) < 0)
        return -1;
    launch_prefer_libraries(&job->launch, folder);
    return 0;
}

int marked_run(struct job *job, struct error *err)
{
    bool is_first_run = !job->regions;
    if (is_first_run && add_library_folder(job, err) < 0)
        return -1;
    marked_forget(job);
    job->regions = prepare_regions(job, err);
    if (!job->regions)
        return -1;
    launch_putenv(&job->launch, regions_environment(job->regions));
    if (job->request->observer.abandoned)
        witness_start(&job->witness, job->request->observer.abandoned,
                      regions_folder(job->regions));
    if (job_start(job, err) < 0 || regions_open_units(job->regions, err) < 0 ||
        job_announce(job, err) < 0 || job_release(job, err) < 0)
        return -1;
    child_wait(&job->child, CHILD_NO_DEADLINE);
    return regions_gather(job->regions, err);
}

void marked_forget(struct job *job)
{
    regions_free(job->regions);
    job->regions = NULL;
    witness_dismiss(&job->witness);
}
