/* Folds ranks into a summary, with the very numbers that their tables would have. */
#ifndef REPORT_VIEW_SUMMARIZE_H
#define REPORT_VIEW_SUMMARIZE_H

#include "result/summary.h"

/*
 * Adds the ranks that the summary's result holds now, which may then be dropped. They are of one
 * repeat, and of whole hosts. With `tree` a row is a path, and otherwise a region.
 */
int summarize_ranks(struct summary *summary, bool tree, struct error *err);

#endif
