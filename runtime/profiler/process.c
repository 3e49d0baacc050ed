#include "runtime/profiler/process.h"

#include "result/live/keys.h"
#include "result/tau/name.h"
#include "runtime/profiler/detached.h"
#include "runtime/profiler/events.h"
#include "runtime/profiler/gauges.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/shield.h"
#include "runtime/profiler/signals.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    atomic_bool measured;
    atomic_int node;
    int context;
    atomic_int *last_context; /* shared with all descendants */
} process;

static void set_context(int context)
{
    process.context = context;
    corescope_metadata_number(KEY_CONTEXT, context);
}

int profiler_context(void)
{
    return process.context;
}

void profiler_set_node(int node)
{
    /* A launcher's ranks stand: serial code often says 0, and then each rank would write node 0. */
    if (!process.measured || profiler_settings.launched || node < 0 || node == process.node ||
        (node == 0 && profiler_settings.rank))
        return;
    process.node = node;
    corescope_set_rank(node);
    set_context(0);
}

int profiler_node(void)
{
    return process.node;
}

bool profiler_is_measuring(void)
{
    return process.measured;
}

static void after_fork_in_child(void)
{
    /* This makes the child's record, while the thread's tree is still the parent's. */
    int saved = profiler_shield();
    bool muted = shield_mute_size_limit();
    set_context(++*process.last_context);
    corescope_metadata_number("pid", getpid());
    shield_unmute_size_limit(muted);
    profiler_unshield(saved);
}

/* Gives each further process of the rank a context, so that none overwrites another's files. */
static void number_descendants(int context)
{
    set_context(context);
    process.last_context = mmap(NULL, sizeof *process.last_context, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (process.last_context == MAP_FAILED)
        return;
    *process.last_context = context;
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

static void tell_observers(struct thread *thread, const struct node *node, bool entering,
                           const uint64_t *reading)
{
    for (corescope_observer *const *observer = profiler_settings.observers; *observer; observer++)
        (*observer)(thread, node, entering, reading);
}

int profiler_begin(const struct profiler_settings *settings, int context, struct error *err)
{
    struct corescope_settings core = {
        .record_folder = settings->directory,
        .events = settings->events,
        .rank = settings->rank,
        .root = profiler_timer(TAU_ROOT_NAME, GROUP_DEFAULT, "TAU_UTILITY"),
        .observer = settings->observers[1] ? tell_observers : settings->observers[0],
    };
    profiler_settings = *settings;
    process.node = settings->rank;
    if (core.root)
        core.root->reads_shared = true;
    if (corescope_start(&core, err) < 0)
        return -1;
    number_descendants(context);
    events_start();
    detached_prepare();
    signals_install();
    process.measured = true;
    return 0;
}

void profiler_enter_root(void)
{
    struct thread *thread = thread_hold(true);
    if (!thread)
        return;
    thread_release(thread);
    gauges_start();
}

const char *profiler_end(void)
{
    gauges_finish();
    int saved = profiler_shield();
    const char *record = corescope_checkpoint(true);
    process.measured = false;
    profiler_unshield(saved);
    return record;
}
