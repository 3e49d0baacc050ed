/* What to measure, and how. */
#ifndef PERFCTR_MEASURE_REQUEST_H
#define PERFCTR_MEASURE_REQUEST_H

#include "pin/placement.h"
#include "result/result.h"

#include <sys/types.h>

enum measure_scope {
    MEASURE_COMMAND, /* the command and its descendants */
    MEASURE_CPUS,    /* everything on the CPUs; the command alone if that is not permitted */
    MEASURE_PROCESS, /* the running process `pid`, its threads and its future children */
};

/* Each may be NULL. The rank in question is the result's last. */
struct measure_observer {
    /*
     * Before each run, in every mode: the command's process is forked and waits. A timeline's rank
     * has its places. Returning -1 calls the run off.
     */
    int (*starting)(struct result *result, void *context, struct error *err);
    /* The rank has one more interval. It may call result_drop_intervals(). */
    void (*sampled)(struct result *result, void *context);
    /* The result holds all that it will. Deliver it here: no signal can yet end this process. */
    void (*ended)(struct result *result, void *context);
    void *context;
    /* Runs in a process of its own if this one is killed while `folder` holds regions' records. */
    void (*abandoned)(const char *folder);
    /* One of several repeats is finished, and the rank holds it. */
    void (*repeated)(struct result *result, void *context);
};

/* What is zeroed is not wanted. */
struct measure_request {
    char *const *command; /* NULL: until `duration` is over, `pid` ends or a signal comes */
    const struct topology *topology;
    const struct cpulist *cpus;        /* one column each; no CPU twice */
    const struct placement *placement; /* pins the command to `cpus`; NULL leaves it free */
    const char *preload;               /* a private library for the command, by its file name */
    const struct strlist *groups;      /* the -g arguments */
    enum measure_scope scope;
    pid_t pid;
    unsigned long perf_flags;
    bool strict; /* refuse to start unless everything can be counted as asked */

    /* Seconds. Without `rotation` or `interval`, several groups are counted all the time. */
    double duration; /* stop counting after this long */
    double rotation; /* the groups take turns */
    double interval; /* a timeline, in which the groups take turns too */

    bool markers, functions; /* the command measures itself, in regions */
    bool samples;            /* with `functions`: it is sampled too */
    const char *record_dir;

    struct run_id run; /* the MPI job's; without it, the run gets its own */
    int rank;
    uint64_t job; /* identifies the MPI job, whose ranks share sockets' counters; 0 outside one */
    long repeats; /* that many runs, each a rank of its own; it stops after one that fails */

    struct measure_observer observer;
};

#endif
