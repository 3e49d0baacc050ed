/* One run in which this process reads the counters: for a whole command, period or process. */
#ifndef PERFCTR_MEASURE_WHOLE_H
#define PERFCTR_MEASURE_WHOLE_H

#include "perfctr/measure/experiment.h"

/* Adds a rank to the result, unless it fails before the command runs. */
int whole_run(struct experiment *experiment, struct error *err);

#endif
