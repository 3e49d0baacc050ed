#include "runtime/profiler/deferral.h"

#include "runtime/profiler/profiler.h"

#include <stdatomic.h>

static void (*_Atomic deferred)(void);

void deferral_set(void (*start)(void))
{
    deferred = start;
}

void profiler_start(void)
{
    void (*start)(void) = atomic_exchange(&deferred, NULL);
    if (start)
        start();
}
