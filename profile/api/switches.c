/* TAU.h: switches, groups and gauges. */
#include "runtime/profiler/switches.h"

#include "profile/api/TAU.h"
#include "runtime/profiler/gauges.h"
#include "runtime/profiler/handles.h"
#include "runtime/profiler/profiler.h"

/* NOLINTBEGIN(misc-redundant-expression): that they are the same is the point. */
_Static_assert(TAU_DEFAULT == GROUP_DEFAULT && TAU_MESSAGE == GROUP_MESSAGE && TAU_IO == GROUP_IO,
               "the runtime has TAU's masks");
/* NOLINTEND(misc-redundant-expression) */

void Tau_set_instrumentation(int on)
{
    switches_set_all(on);
}

void Tau_set_groups(TauGroup_t mask, int on)
{
    switches_set_groups(mask, on);
}

TauGroup_t Tau_get_group(const char *name)
{
    return handles_group(name);
}

void Tau_set_group_name(const char *name, int on)
{
    Tau_set_groups(Tau_get_group(name), on);
}

static enum gauge gauge_of(enum Tau_reading reading)
{
    return reading == TAU_READING_HEAP        ? GAUGE_HEAP
           : reading == TAU_READING_FOOTPRINT ? GAUGE_FOOTPRINT
           : reading == TAU_READING_POWER     ? GAUGE_POWER
           : reading == TAU_READING_LOAD      ? GAUGE_LOAD
                                              : GAUGE_HEADROOM;
}

void Tau_read_memory(enum Tau_reading reading, int periodically)
{
    gauges_read(gauge_of(reading), periodically);
}

void Tau_set_reading(enum Tau_reading reading, int on)
{
    gauges_switch(gauge_of(reading), on);
}

void Tau_set_interrupt_interval(double seconds)
{
    gauges_set_interval(seconds);
}
