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
    double latency;  /* the mean seconds of a step along a chain; NaN for other kernels */
    struct kernel_work work;
    size_t thread_count;
    struct thread_outcome {
        int cpu;
        double seconds; /* since the first thread's start */
        struct kernel_work work;
        double kernel_seconds; /* without its waits for the others */
        double cpu_share;      /* of the time that it wanted its CPU, for which it had it */
    } * threads;               /* group after group; to be freed */
};

/* Fails if the kernel is not for this CPU. */
int run_check_kernel(const struct kernel *kernel, struct error *err);

/* Fails before anything runs if that does or the streams do not fit, and if a kernel crashes. */
int run_kernel(const struct run_order *order, struct run_outcome *outcome, struct error *err);

#endif
