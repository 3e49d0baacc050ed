/* What a counter set holds: set.c counts into it, and set_values.c evaluates it. */
#ifndef PERFCTR_WHOLE_SET_STATE_H
#define PERFCTR_WHOLE_SET_STATE_H

#include "perfctr/events/event_set.h"
#include "perfctr/units/keeper.h"
#include "perfctr/units/stretch.h"
#include "perfctr/whole/lanes.h"
#include "perfctr/whole/usage.h"

struct held_unit {
    struct unit_reader reader; /* without a unit if it could not be opened */
    struct stretch *stretch;
    struct counter_column *column; /* the first that belongs to the unit */
    uint32_t word;                 /* where the unit's words start in that column */
    int last_failure;              /* of reading it at the end of the last interval */
};

struct counter_set {
    const struct event_set **groups;
    size_t group_count;
    struct counter_site site;
    struct result *result;
    struct counter_plan *plan;
    struct counter_column *columns;
    struct lanes lanes;
    struct unit_keeper *keeper;
    struct held_unit *units; /* parallel to the plan's */
    uint64_t *busy;          /* for whole CPUs: each one's last busy time, then its next */
    struct usage_watch watch;
    bool has_run, has_usage, never_started;
    double interval_start, next_poll; /* on the monotonic clock */
    double seconds[COUNTER_TOTAL + 1];
};

#endif
