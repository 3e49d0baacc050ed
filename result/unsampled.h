/*
 * The rows for a thread's time that has no samples. They lie under the thread's root. Under
 * likwid-analyze, the kernel's also lies beneath each line that has samples in the kernel.
 */
#ifndef RESULT_UNSAMPLED_H
#define RESULT_UNSAMPLED_H

#include "result/result.h"

#define UNSAMPLED_KERNEL_ROW "[in the kernel]"
#define UNSAMPLED_RUNNING_ROW "[running, not sampled]"
#define UNSAMPLED_WAITING_ROW "[waiting for a CPU]"
#define UNSAMPLED_ASLEEP_ROW "[asleep]"

/* Such a row is no place in the code, and it is not known in which timers its time was. */
static inline bool region_is_unsampled(const struct result_region *region)
{
    return region->role >= REGION_IN_KERNEL && region->role <= REGION_ASLEEP;
}

#endif
