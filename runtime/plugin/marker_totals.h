/* Each thread's totals in each marker region, as LIKWID's file and library give them. */
#ifndef RUNTIME_PLUGIN_MARKER_TOTALS_H
#define RUNTIME_PLUGIN_MARKER_TOTALS_H

#include "runtime/plugin/marker_file.h"
#include "topology/cpulist.h"

/* LIKWID knows threads only by CPU, so one that is not pinned takes its entry of `cpus`. */
int marker_totals(struct marker_file *file, const struct result *result, const struct cpulist *cpus,
                  struct error *err);

#endif
