/* Starts the profiler as libTAU is loaded, or once a process that stands by needs it. */
#include "intercept/openmp/standby.h"
#include "profile/library/calibration.h"
#include "profile/library/life.h"
#include "runtime/core/private.h"
#include "runtime/profiler/deferral.h"

#include <stdlib.h>

#pragma weak profiler_stands_by

static void start_all(void)
{
    if (!life_start())
        return;
    calibration_run();
    life_start_observers();
}

__attribute__((constructor(200))) static void start_when_loaded(void)
{
    if (corescope_launch() == CORESCOPE_FOR_FUNCTIONS && !getenv("TAU_SAMPLING") &&
        profiler_stands_by && profiler_stands_by())
        deferral_set(start_all);
    else
        start_all();
}
