/* Rebuilds stacks from TAU's call paths, which keep only their innermost frames. */
#ifndef REPORT_DIGEST_FRAGMENTS_H
#define REPORT_DIGEST_FRAGMENTS_H

#include "result/flat.h"

/*
 * Takes totals_by_path() of a place with partial paths. Extends each fragment's path outwards for
 * as long as there is only one way, so that no time is apportioned by guessing. A top-level total
 * keeps the exclusive time that no fragment accounts for; without any, that becomes absent.
 */
int fragments_join(struct totals *totals, struct result *result, struct error *err);

#endif
