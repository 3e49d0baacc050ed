/*
 * A socket, cache or core is counted while any of its threads or ranks is in a region. Whoever ends
 * a stretch of that time holds its count, so places hold parts that do not overlap.
 */
#ifndef RESULT_UNITS_H
#define RESULT_UNITS_H

#include "result/result.h"

/*
 * For a result that has all the ranks that it will get: adds up each unit's parts of a region in
 * the first place that ran it. Its other places then have VALUE_ELSEWHERE. A count that lacks a
 * part, or has none at all, is absent in all of them.
 */
int units_add_up(struct result *result, struct error *err);

#endif
