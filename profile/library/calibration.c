#include "profile/library/calibration.h"

#include "result/live/keys.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/timers.h"

/* The quickest batch is one that no interrupt disturbed. */
enum { BATCHES = 4, CALLS = 24 };

static void ignore(struct thread *thread, const struct node *node, bool entering,
                   const uint64_t *reading)
{
    (void)thread, (void)node, (void)entering, (void)reading;
}

static void measure(const char *key, enum timer_mode mode)
{
    struct region *timer = profiler_timer(key, GROUP_DEFAULT, "");
    uint64_t quickest = UINT64_MAX;
    if (!timer || !corescope_discard(timer))
        return;
    timer->mode = mode;
    for (int batch = 0; batch < BATCHES; batch++) {
        uint64_t start = corescope_ticks();
        for (int call = 0; call < CALLS; call++) {
            profiler_enter(timer);
            profiler_leave(timer);
        }
        uint64_t taken = corescope_ticks() - start;
        quickest = taken < quickest ? taken : quickest;
    }
    double nanoseconds = (double)quickest / CALLS * corescope_seconds_per_tick() * 1e9;
    corescope_metadata_number(key, (long long)nanoseconds + 1);
}

void calibration_run(void)
{
    struct thread *thread = corescope_thread;
    if (!thread)
        return;
    /* These calls are not the program's, so a trace must not get them. */
    corescope_observer *observer = thread->observer;
    thread->observer = observer ? ignore : NULL;
    measure(KEY_TIMED_COST, TIMER_TIMED);
    measure(KEY_UNTIMED_COST, TIMER_THROTTLED);
    thread->observer = observer;
}
