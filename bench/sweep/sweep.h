/* Runs one kernel on rising sizes or numbers of threads, up to those of a work group. */
#ifndef BENCH_SWEEP_SWEEP_H
#define BENCH_SWEEP_SWEEP_H

#include "bench/run.h"

struct sweep_point {
    size_t threads;
    uint64_t bytes; /* of all streams and threads */
    double seconds, byte_rate, flop_rate;
    double latency; /* in seconds; NaN unless the kernel measures it */
    bool shared;    /* see bench/sharing.h */
};

struct sweep {
    struct run_order order; /* of the largest run, with one group */
    bool over_sizes, over_threads;
    struct sweep_point *points; /* by threads, then by size; to be freed */
    size_t point_count;
};

/* Sets what is swept from "size", "threads" or both with a comma. */
int sweep_choose(struct sweep *sweep, const char *text, struct error *err);

/* Lists the points, at least one, with their threads and bytes. Fails if the last does not fit. */
int sweep_plan(struct sweep *sweep, struct error *err);

/* Fills in the rest of a point. Call it for each in turn. A shared CPU gets a note. */
int sweep_measure(struct sweep *sweep, size_t index, struct strlist *notes, struct error *err);

#endif
