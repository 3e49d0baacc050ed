#include "runtime/profiler/deferral.h"

#include "runtime/profiler/profiler.h"

#include <stdatomic.h>

static void (*_Atomic deferred)(void);

void deferral_set(void (*start)(void))
{
    deferred = start;
}

bool deferral_is_pending(void)
{
    return deferred;
}

void profiler_start(void)
{
    void (*start)(void) = deferred ? atomic_exchange(&deferred, NULL) : NULL;
    if (start)
        start();
}
