/* The regression gate: did any region get worse by more than a limit? */
#ifndef REPORT_COMPARE_GATE_H
#define REPORT_COMPARE_GATE_H

#include "report/compare/comparison.h"

struct gate {
    double limit;       /* per cent */
    const char *metric; /* a quantity's name in any letter case, with or without its unit */
    bool higher_is_better, lower_is_better; /* neither: the metric's own direction */
};

/* Fails if no region has the metric on both sides, since such a gate could never close. */
int gate_find_metric(const struct gate *gate, const struct comparison *comparison,
                     struct error *err);

/*
 * Adds a line if the new run failed, and one for each region that got worse by more than the limit,
 * or that lost its value.
 */
int gate_check(const struct gate *gate, const struct comparison *comparison,
               struct strlist *failures, struct error *err);

/* Whether the change is one of the quantity that `metric` names. */
bool gate_selects(const char *metric, const struct change *change);

#endif
