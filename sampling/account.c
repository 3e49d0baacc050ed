#include "sampling/account.h"

#include "base/clock.h"

static double seconds_from(uint64_t first, uint64_t last)
{
    return last > first ? (double)(last - first) / NANOSECONDS_PER_SECOND : 0;
}

static double up_to(double amount, double limit)
{
    return limit < 0 ? 0 : amount < limit ? amount : limit;
}

/*
 * Each part gets at most what the parts before it have left. The samples can exceed the CPU time:
 * perf_event's clock goes on while a hypervisor has taken the CPU away.
 */
void account_settle(const struct account *account, const struct thread_times *now,
                    double period_seconds, bool kernel_is_sampled,
                    double seconds[static UNSAMPLED_COUNT])
{
    const struct thread_times *first = &account->first;
    double sampled = (double)account->periods * period_seconds;
    double left = seconds_from(first->read_at, now->read_at) - sampled;
    double missed = seconds_from(first->running, now->running) - sampled;
    missed = missed > 0 ? up_to(missed, left) : 0;
    seconds[UNSAMPLED_KERNEL] =
        kernel_is_sampled ? 0 : up_to(seconds_from(first->in_kernel, now->in_kernel), missed);
    seconds[UNSAMPLED_RUNNING] = missed - seconds[UNSAMPLED_KERNEL];
    left -= missed;
    seconds[UNSAMPLED_WAITING] = up_to(seconds_from(first->waiting, now->waiting), left);
    left -= seconds[UNSAMPLED_WAITING];
    seconds[UNSAMPLED_ASLEEP] = left > 0 ? left : 0;
}
