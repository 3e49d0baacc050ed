/* What a metric or event must read, going by its meaning, when a kernel of known work runs. */
#ifndef BENCH_VALIDATE_EXPECTATION_H
#define BENCH_VALIDATE_EXPECTATION_H

#include "bench/kernels/kernel.h"
#include "result/result.h"

/* A kernel on a working set in one level of bench/levels.h. */
struct workload {
    const struct kernel *kernel;
    int level;
};

enum { WORKLOAD_MOST = 32 };

/* All that this CPU can run. Returns their number. */
size_t workload_list(struct workload workloads[static WORKLOAD_MOST]);

/* What is known of a workload's run. */
struct known_run {
    struct kernel_work work;
    double seconds;
    double cycles; /* the group's own count, for CPI */
};

struct expectation {
    double value;
    double tolerance; /* as a fraction; 0 if the workload says nothing about it */
};

/* `meaning` is that of a metric or event of `group`. The tolerance does not depend on `run`. */
struct expectation expectation_of(const struct meaning *meaning, const struct result_group *group,
                                  const struct workload *workload, const struct known_run *run);

/* The position of the group's event that counts core cycles, or -1. */
long expectation_cycles_event(const struct result_group *group);

#endif
