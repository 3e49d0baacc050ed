/* Kernels, domains and runs in LIKWID's layouts. With `csv`, as records of a label and a value. */
#ifndef BENCH_SUMMARY_H
#define BENCH_SUMMARY_H

#include "bench/run.h"

#include <stdio.h>

/* A kernel's line of -a. */
void summary_write_entry(const struct kernel *kernel, bool csv, FILE *out);

/* -l */
void summary_write_kernel(const struct kernel *kernel, bool csv, FILE *out);

/* -p */
void summary_write_domains(const struct topology *topology, FILE *out);

/* -t. `clock_hz` is the nominal clock, or 0 if that is not known. */
void summary_write_run(const struct run_order *order, const struct run_outcome *outcome,
                       double clock_hz, bool csv, FILE *out);

#endif
