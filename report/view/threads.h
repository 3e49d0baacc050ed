/* The threads that share a CPU, and so its column. */
#ifndef REPORT_VIEW_THREADS_H
#define REPORT_VIEW_THREADS_H

#include "report/view/cells.h"

/* Adds their cells of one section up in the first. Returns whether the CPU's runtime is known. */
bool threads_merge(struct section_cell *cells, size_t count, size_t value_count,
                   enum region_kind kind);

#endif
