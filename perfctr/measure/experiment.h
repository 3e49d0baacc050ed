/* A request made ready to run: what all runs of it share. */
#ifndef PERFCTR_MEASURE_EXPERIMENT_H
#define PERFCTR_MEASURE_EXPERIMENT_H

#include "launch/child.h"
#include "launch/witness.h"
#include "perfctr/events/event_set.h"
#include "perfctr/measure/request.h"
#include "perfctr/whole/site.h"

#include <limits.h>

struct experiment {
    const struct measure_request *request;
    struct result *result;
    int32_t machine;
    char host[HOST_NAME_MAX + 1];
    struct cpulist cpus; /* after placement has cut them */
    struct event_set **sets;
    size_t set_count;
    struct launch launch;
    struct child child;             /* of the current run */
    int failure_status;             /* the exit status if the experiment fails */
    struct regions *regions;        /* the records of the latest run, if it measured regions */
    struct strlist earlier_records; /* the folders of finished repeats, under --record-dir */
    int repeat;
    struct witness witness;
};

/* Whatever is wrong with the groups, CPUs or command shows here. Clear it even after a failure. */
int experiment_prepare(struct experiment *experiment, const struct measure_request *request,
                       struct result *result, struct error *err);

/* The experiment's CPUs, for counting that process. */
struct counter_site experiment_site(const struct experiment *experiment, pid_t pid);

/* Forks the command, which then waits. */
int experiment_start(struct experiment *experiment, struct error *err);

/* Tells the observer that it is about to run. */
int experiment_announce(struct experiment *experiment, struct error *err);

/* Lets the command run. */
int experiment_release(struct experiment *experiment, struct error *err);

void experiment_clear(struct experiment *experiment);

#endif
