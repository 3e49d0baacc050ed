/*
 * A socket, cache or core is counted while any of its threads or ranks is in a region. Whoever ends
 * a stretch of that time holds its count, so places hold parts that do not overlap.
 */
#ifndef RESULT_UNITS_H
#define RESULT_UNITS_H

#include "result/result.h"

/*
 * Once a run has all its ranks, which are those from `first_rank` on: adds up each unit's parts of
 * a region in the first place that ran it. Its other places then have VALUE_ELSEWHERE. A count that
 * lacks a part, or has none at all, is absent in all of them.
 */
int units_add_up(struct result *result, size_t first_rank, struct error *err);

#endif
