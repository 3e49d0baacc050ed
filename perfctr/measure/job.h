/* A request made ready to run: what all runs of it share. */
#ifndef PERFCTR_MEASURE_JOB_H
#define PERFCTR_MEASURE_JOB_H

#include "launch/child.h"
#include "launch/witness.h"
#include "perfctr/events/event_set.h"
#include "perfctr/measure/request.h"
#include "perfctr/whole/site.h"

#include <limits.h>

struct job {
    const struct measure_request *request;
    struct result *result;
    int32_t machine;
    char host[HOST_NAME_MAX + 1];
    struct cpulist cpus; /* after placement has cut them */
    struct event_set **sets;
    size_t set_count;
    struct launch launch;
    struct child child;      /* of the current run */
    int failure_status;      /* the exit status if the job fails */
    struct regions *regions; /* the records of the latest run, if it measured regions */
    struct witness witness;
};

/* Whatever is wrong with the groups, CPUs or command shows here. Clear it even after a failure. */
int job_prepare(struct job *job, const struct measure_request *request, struct result *result,
                struct error *err);

/* The job's CPUs, for counting that process. */
struct counter_site job_site(const struct job *job, pid_t pid);

/* Forks the command, which then waits. */
int job_start(struct job *job, struct error *err);

/* Tells the observer that it is about to run. */
int job_announce(struct job *job, struct error *err);

/* Lets the command run. */
int job_release(struct job *job, struct error *err);

void job_clear(struct job *job);

#endif
