/* Notices when a run did not have its CPUs to itself, so that its rates are too low. */
#ifndef BENCH_SHARING_H
#define BENCH_SHARING_H

#include "bench/run.h"

struct sharing {
    bool found;
    char cause[120]; /* for the user, naming the CPU */
};

/* As run_kernel(), and again while a CPU was shared: up to `tries` times. All is of the last. */
int sharing_run(const struct run_order *order, int tries, struct run_outcome *outcome,
                struct sharing *sharing, struct error *err);

#endif
