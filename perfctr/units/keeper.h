/*
 * Holds the open units of a tool or library. Where need be, a thread of its own passes them on to
 * the job's other processes and polls powercap. It has all signals blocked.
 */
#ifndef PERFCTR_UNITS_KEEPER_H
#define PERFCTR_UNITS_KEEPER_H

#include "perfctr/units/unit.h"

struct unit_keeper;

/* `job` is the same in all processes that are to share units; 0 for none. NULL without memory. */
struct unit_keeper *unit_keeper_new(uint64_t job);

/*
 * Gets the unit from another process of the job, or else opens it, with room for so many stretches.
 * Returns 0 or an errno value.
 */
int unit_keeper_open(struct unit_keeper *keeper, const struct counter_plan *plan, uint32_t number,
                     uint32_t capacity, struct unit **unit);

/* Also frees its units. Takes NULL. */
void unit_keeper_free(struct unit_keeper *keeper);

#endif
