#include "perfctr/measure/marked.h"

#include "base/clock.h"
#include "perfctr/regions/regions.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A run on its own is a job of one launcher, which no other on the host can be taken for. */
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

static void export_settings(struct launch *launch, const struct strlist *settings)
{
    for (size_t i = 0; i < settings->count; i++) {
        const char *setting = settings->items[i];
        int length = (int)strcspn(setting, "=");
        char name[64];
        snprintf(name, sizeof name, "%.*s", length, setting);
        launch_setenv(launch, name, "%s", setting + length + 1);
    }
}

int marked_run(struct job *job, struct error *err)
{
    marked_forget(job);
    job->regions = prepare_regions(job, err);
    if (!job->regions)
        return -1;
    export_settings(&job->launch, regions_environment(job->regions));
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
