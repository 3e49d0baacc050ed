/*
 * Passes a unit's descriptors between the processes of a job on one host, over a local socket that
 * is named after the job and the unit. Only processes of one user talk to each other. Nothing here
 * uses malloc(). Failures are errno values.
 */
#ifndef PERFCTR_UNITS_EXCHANGE_H
#define PERFCTR_UNITS_EXCHANGE_H

#include "perfctr/units/unit.h"

/* Takes the unit's name for this process. EADDRINUSE means that another has the unit. */
int exchange_listen(const struct unit *unit, uint64_t job, int *listener);

/* Answers one process, if any is waiting. */
void exchange_serve(const struct unit *unit, int listener);

/*
 * Fills a new unit from a process that serves it. A caller that is to serve it too passes
 * `listener`: the name then lasts as long as any of them.
 */
int exchange_fetch(struct unit *unit, uint64_t job, int *listener);

#endif
