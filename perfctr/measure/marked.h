/* One run in which the command reads the counters itself, around its regions or functions. */
#ifndef PERFCTR_MEASURE_MARKED_H
#define PERFCTR_MEASURE_MARKED_H

#include "perfctr/measure/experiment.h"

/* Adds a rank to the result, unless it fails before the command runs. Its records stay. */
int marked_run(struct experiment *experiment, struct error *err);

/* Removes them. Do so only once the result is safe, since this process could still be killed. */
void marked_forget(struct experiment *experiment);

#endif
