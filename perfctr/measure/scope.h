/* Settles whose events a run counts, given what this user may see. */
#ifndef PERFCTR_MEASURE_SCOPE_H
#define PERFCTR_MEASURE_SCOPE_H

#include "perfctr/measure/experiment.h"

/* For an experiment whose command has been started, and waits. It may add a note to the result. */
int scope_site(const struct experiment *experiment, struct counter_site *site, struct error *err);

#endif
