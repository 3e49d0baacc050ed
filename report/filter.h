/* LIKWID's output filters: programs in share/likwid/filter, named after the suffix they write. */
#ifndef REPORT_FILTER_H
#define REPORT_FILTER_H

#include "base/error.h"

#include <limits.h>
#include <stdbool.h>

/* A filter reads CSV from the file's name with this added. */
#define FILTER_INPUT_SUFFIX ".tmp"

/* Finds the filter for the suffix of `path`. */
bool filter_find(const char *path, char filter[static PATH_MAX]);

/* Has it turn `input` into the file, and then removes that. `tool` is "perfctr" or "topology". */
int filter_run(const char *filter, const char *input, const char *tool, struct error *err);

#endif
