/* Measures the ceilings of the roofline model. */
#ifndef BENCH_ROOFLINE_H
#define BENCH_ROOFLINE_H

#include "base/table.h"
#include "result/result.h"
#include "topology/topology.h"

struct roofline {
    const struct topology *topology;
    const struct cpulist *cpus;
    double seconds; /* for each kernel */
    void (*progress)(const char *ceiling, const char *kernel);
};

/*
 * Adds the peak FLOP rates and the bandwidth of each cache level and of memory to the result's
 * ceilings and to the table. A level that cannot be measured gets a note in the result.
 * Fails if a CPU stays shared with other work; the table then holds the ceilings before that.
 */
int roofline_measure(const struct roofline *roofline, struct result *result, struct table *table,
                     struct error *err);

#endif
