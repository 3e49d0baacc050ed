/* LIKWID's marker result file: docs/markers.md. */
#ifndef RUNTIME_PLUGIN_RESULT_FILE_H
#define RUNTIME_PLUGIN_RESULT_FILE_H

#include "result/result.h"
#include "topology/cpulist.h"

/* The format knows threads only by CPU, so one that is not pinned takes its entry of `cpus`. */
int result_file_write(const struct result *result, const struct cpulist *cpus, const char *path,
                      struct error *err);

#endif
