#include "profile/library/calibration.h"

#include "profile/library/frames.h"
#include "profile/library/hooks.h"
#include "result/live/keys.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/timers.h"

/* The quickest batch is one that no interrupt disturbed. */
enum { BATCHES = 12, TIMED_CALLS = 16, UNTIMED_CALLS = 128 };

static void ignore(struct thread *thread, const struct node *node, bool entering,
                   const uint64_t *reading)
{
    (void)thread, (void)node, (void)entering, (void)reading;
}

static void call_timer(struct region *timer)
{
    profiler_enter(timer);
    profiler_leave(timer);
}

/* Nearly all untimed calls come through the compiler's hooks, which are quicker than a timer. */
#ifdef __x86_64__
static struct region *hooked_function(void)
{
    return corescope_function(frames_empty_key);
}

static void call_hooks(struct region *function)
{
    (void)function;
    frames_empty();
}
#else
static struct region *hooked_function(void)
{
    return profiler_timer(KEY_UNTIMED_COST, GROUP_DEFAULT, "");
}

static void call_hooks(struct region *function)
{
    __cyg_profile_func_enter((void *)function->key, NULL);
    __cyg_profile_func_exit((void *)function->key, NULL);
}
#endif

ALWAYS_INLINE void measure(const char *key, struct region *region, enum timer_mode mode,
                           void (*call)(struct region *), int calls)
{
    uint64_t quickest = UINT64_MAX;
    if (!region || !corescope_discard(region))
        return;
    region->mode = mode;
    /* This makes its node. */
    call_timer(region);
    for (int batch = 0; batch < BATCHES; batch++) {
        uint64_t start = corescope_ticks();
        for (int i = 0; i < calls; i++)
            call(region);
        uint64_t taken = corescope_ticks() - start;
        quickest = taken < quickest ? taken : quickest;
    }
    double nanoseconds = (double)quickest / calls * corescope_seconds_per_tick() * 1e9;
    corescope_metadata_number(key, nanoseconds < 1 ? 1 : (long long)nanoseconds);
}

void calibration_run(void)
{
    struct thread *thread = corescope_thread;
    if (!thread)
        return;
    /* These calls are not the program's, so a trace must not get them. */
    corescope_observer *observer = thread->observer;
    thread->observer = observer ? ignore : NULL;
    measure(KEY_TIMED_COST, profiler_timer(KEY_TIMED_COST, GROUP_DEFAULT, ""), TIMER_TIMED,
            call_timer, TIMED_CALLS);
    measure(KEY_UNTIMED_COST, hooked_function(), TIMER_THROTTLED, call_hooks, UNTIMED_CALLS);
    thread->observer = observer;
}
