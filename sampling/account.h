/* Reconciles a thread's samples with its CPU time and its elapsed time. */
#ifndef SAMPLING_ACCOUNT_H
#define SAMPLING_ACCOUNT_H

#include "result/live/sample_format.h"
#include "sampling/tasks.h"

/* Starts zeroed. */
struct account {
    struct thread_times first; /* from when on it holds; `read_at` is 0 until that is known */
    uint64_t periods;          /* that samples since then stand for */
};

/* Divides the time up to `now` that has no samples. */
void account_settle(const struct account *account, const struct thread_times *now,
                    double period_seconds, bool kernel_is_sampled,
                    double seconds[static UNSAMPLED_COUNT]);

#endif
