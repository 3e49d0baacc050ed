/* The words that a counter set adds up for one CPU. */
#ifndef PERFCTR_WHOLE_COLUMN_H
#define PERFCTR_WHOLE_COLUMN_H

#include "perfctr/plan/place.h"
#include "perfctr/whole/site.h"

enum counter_period { COUNTER_LAST, COUNTER_TOTAL };

struct counter_column {
    struct plan_place place;
    struct count_source *sources; /* by event */
    size_t source_count;
    uint64_t *pending, *last, *total; /* of the open interval, the one before, and all that ended */
    uint64_t blur;                    /* the sum of topdown_blur() */
};

#endif
