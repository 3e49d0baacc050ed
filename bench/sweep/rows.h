/* A sweep's table, written as its points are measured, so that an interruption loses none. */
#ifndef BENCH_SWEEP_ROWS_H
#define BENCH_SWEEP_ROWS_H

#include "bench/sweep/sweep.h"

#include <stdio.h>

/* The row of one point, after the heading if it is the first. */
int rows_write(const struct sweep *sweep, size_t index, bool csv, FILE *out, struct error *err);

#endif
