/* Folds ranks into a summary, with the very numbers that their tables would have. */
#ifndef REPORT_VIEW_SUMMARIZE_H
#define REPORT_VIEW_SUMMARIZE_H

#include "report/view/sections.h"

/*
 * Adds the ranks that `sections` has taken, and leaves it ready for more. They are those of whole
 * hosts, in all repeats. If its sections are paths, so are the rows.
 */
int summarize_sections(struct summary *summary, struct sections *sections, struct error *err);

#endif
