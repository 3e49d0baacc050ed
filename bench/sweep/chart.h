/* A sweep's plot, drawn by gnuplot. */
#ifndef BENCH_SWEEP_CHART_H
#define BENCH_SWEEP_CHART_H

#include "bench/sweep/sweep.h"

struct chart {
    const char *path;   /* a .png or .svg file, or "-" for text on stdout */
    const char *driver; /* gnuplot's terminal */
};

/* Before the sweep: chooses the driver, and fails if the plot could not be made. */
int chart_prepare(struct chart *chart, struct error *err);

int chart_draw(const struct chart *chart, const struct sweep *sweep, struct error *err);

#endif
