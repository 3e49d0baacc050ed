/* Runs a kernel on the threads of some work groups, and times it. */
#ifndef BENCH_RUN_H
#define BENCH_RUN_H

#include "bench/workgroup.h"

struct run_order {
    const struct topology *topology;
    const struct kernel *kernel;
    const struct workgroup *groups;
    size_t group_count;
    uint64_t least_passes; /* from 1 */
    double least_seconds;  /* 0 for exactly that many passes */
    const char *region;    /* the marker region around the timed part, or NULL */
};

struct run_outcome {
    uint64_t passes; /* of each thread */
    double seconds;  /* from the first thread's start to the last one's end */
    struct kernel_work work;
    size_t thread_count;
    struct thread_outcome {
        int cpu;
        double seconds; /* since the first thread's start */
        struct kernel_work work;
    } * threads; /* group after group; to be freed */
};

/* Fails before anything runs if the CPU lacks an instruction or the streams do not fit. */
int run_kernel(const struct run_order *order, struct run_outcome *outcome, struct error *err);

#endif
