#include "runtime/profiler/switches.h"

#include "runtime/profiler/attention.h"
#include "runtime/profiler/profiler.h"

#include <limits.h>
#include <pthread.h>

/* TAU.h's masks are the low 32 bits. Groups that are made by name get the others. */
enum { FIRST_NAMED_BIT = 32, NAMED_GROUPS = sizeof(TauGroup_t) * CHAR_BIT - FIRST_NAMED_BIT };

atomic_uint attention_wanted;

static atomic_uint all_off;
static atomic_ulong disabled_groups;

static TauGroup_t widened(TauGroup_t mask)
{
    return mask == TAU_DEFAULT ? ~0UL : mask;
}

bool switches_admit(TauGroup_t group)
{
    return !all_off && (!group || (widened(group) & ~disabled_groups));
}

bool switches_toggle(void)
{
    attention_wanted |= ATTENTION_SWITCHES;
    return atomic_fetch_xor(&all_off, 1);
}

void Tau_set_instrumentation(int on)
{
    if (!on)
        attention_wanted |= ATTENTION_SWITCHES;
    all_off = !on;
}

void Tau_set_groups(TauGroup_t mask, int on)
{
    if (on) {
        disabled_groups &= ~widened(mask);
    } else {
        attention_wanted |= ATTENTION_SWITCHES;
        disabled_groups |= widened(mask);
    }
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
