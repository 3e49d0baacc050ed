/* The sockets, caches and cores that this process reads. All of it needs the lock. */
#ifndef RUNTIME_CORE_UNITS_H
#define RUNTIME_CORE_UNITS_H

#include "perfctr/regions/brief.h"
#include "perfctr/units/unit.h"

/* Without a launcher's units, it opens them all now, so that forked children share them. */
void units_start(const struct brief *brief);

/* One of the brief's units, fetched from the launcher if it is new. Returns 0 or an errno value. */
int units_get(const struct counter_plan *plan, uint32_t number, struct unit **unit);

/*
 * Keeps this plan's units counting, so that no region has to start them, and lets go of the others.
 * NULL lets go of all.
 */
void units_keep_running(const struct counter_plan *plan);

/* Closes the units of each brief for which `is_used` is false. None of them may be running. */
void units_close_unused(bool (*is_used)(const struct brief *brief));

/* In a forked child, which keeps none running until it asks to. */
void units_after_fork(void);

/* Lets the other processes that use this plan's units know that a program has switched groups. */
void units_tell_of_switch(const struct counter_plan *plan);

#endif
