#include "runtime/profiler/switches.h"

#include "runtime/profiler/attention.h"
#include "runtime/profiler/profiler.h"

atomic_uint attention_wanted;
extern atomic_uint profiler_attention __attribute__((alias("attention_wanted")));

static atomic_uint all_off;
static atomic_ulong disabled_groups;

static unsigned long widened(unsigned long mask)
{
    return mask == GROUP_DEFAULT ? ~0UL : mask;
}

bool switches_admit(unsigned long group)
{
    return !all_off && group != GROUP_NONE && (!group || (widened(group) & ~disabled_groups));
}

bool switches_toggle(void)
{
    attention_wanted |= ATTENTION_SWITCHES;
    return atomic_fetch_xor(&all_off, 1);
}

void switches_set_all(bool on)
{
    if (!on)
        attention_wanted |= ATTENTION_SWITCHES;
    all_off = !on;
}

void switches_set_groups(unsigned long mask, bool on)
{
    if (on) {
        disabled_groups &= ~widened(mask);
    } else {
        attention_wanted |= ATTENTION_SWITCHES;
        disabled_groups |= widened(mask);
    }
}
