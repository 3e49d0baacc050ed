/* TAU.h: switches, groups and gauges. */
#include "runtime/profiler/switches.h"

#include "base/strlist.h"
#include "profile/api/TAU.h"
#include "runtime/profiler/gauges.h"
#include "runtime/profiler/profiler.h"

#include <limits.h>
#include <pthread.h>

/* NOLINTBEGIN(misc-redundant-expression): that they are the same is the point. */
_Static_assert(TAU_DEFAULT == GROUP_DEFAULT && TAU_MESSAGE == GROUP_MESSAGE && TAU_IO == GROUP_IO,
               "the runtime has TAU's masks");
/* NOLINTEND(misc-redundant-expression) */

/* TAU.h's masks are the low 32 bits. Groups that are made by name get the others. */
enum { FIRST_NAMED_BIT = 32, NAMED_GROUPS = sizeof(TauGroup_t) * CHAR_BIT - FIRST_NAMED_BIT };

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
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct strlist names;
    if (!name)
        return TAU_DEFAULT;
    int saved = profiler_shield();
    pthread_mutex_lock(&lock);
    long number = strlist_find(&names, name);
    if (number < 0) {
        number = (long)names.count;
        strlist_add(&names, name);
        if (number >= NAMED_GROUPS)
            profiler_note("more than %d groups have names: '%s' is switched with '%s'",
                          NAMED_GROUPS, name, names.items[NAMED_GROUPS - 1]);
    }
    pthread_mutex_unlock(&lock);
    profiler_unshield(saved);
    return 1UL << (FIRST_NAMED_BIT + (number < NAMED_GROUPS ? number : NAMED_GROUPS - 1));
}

void Tau_set_group_name(const char *name, int on)
{
    Tau_set_groups(Tau_get_group(name), on);
}

void Tau_read_memory(enum Tau_reading reading, int periodically)
{
    gauges_read(reading == TAU_READING_HEAP        ? GAUGE_HEAP
                : reading == TAU_READING_FOOTPRINT ? GAUGE_FOOTPRINT
                                                   : GAUGE_HEADROOM,
                periodically);
}

void Tau_set_interrupt_interval(double seconds)
{
    gauges_set_interval(seconds);
}
