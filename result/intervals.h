/* The totals of a timeline that has only its intervals. */
#ifndef RESULT_INTERVALS_H
#define RESULT_INTERVALS_H

#include "result/result.h"

/* Gives each place, which has no rows yet, a row for each group that has an interval. */
int intervals_add_up(struct result *result, struct result_rank *rank, struct error *err);

#endif
