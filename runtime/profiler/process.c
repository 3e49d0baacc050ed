#include "runtime/profiler/process.h"
#include "launch/analyst.h"

#include "base/clock.h"
#include "result/live/keys.h"
#include "result/tau/name.h"
#include "result/tau/run.h"
#include "runtime/profiler/events.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/shield.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    atomic_bool measured;
    atomic_int node;
    bool has_told_node;
    struct roster roster;
    atomic_int *last_context; /* shared with all that it forks */
} process;

static void note_context(void)
{
    struct live_process *entry = corescope_process();
    if (!entry)
        return;
    entry->run = process.roster.run;
    entry->context = process.roster.context;
    entry->image = process.roster.image;
    entry->is_descendant = process.roster.is_descendant;
    corescope_metadata_number(KEY_CONTEXT, process.roster.context);
}

static void sign(void)
{
    if (corescope_process() && corescope_record())
        roster_sign(&process.roster, corescope_record());
    note_context();
}

const struct roster *profiler_roster(void)
{
    return &process.roster;
}

static void move_to_node(void *unused)
{
    (void)unused;
    if (corescope_process() && corescope_record())
        roster_move(&process.roster, process.node, corescope_record());
    note_context();
}

bool profiler_is_analysed(void)
{
    return profiler_settings.analyst > 0;
}

void profiler_end_start_up(void)
{
    static atomic_bool is_told;
    int saved = errno;
    if (profiler_is_analysed() && !atomic_exchange(&is_told, true))
        kill(profiler_settings.analyst, ANALYST_SIGNAL);
    errno = saved;
}

void profiler_set_node(int node)
{
    /* A launcher's ranks stand: serial code often says 0, and then each rank would write node 0. */
    if (!process.measured || profiler_settings.launched || node < 0 || node == process.node ||
        (node == 0 && profiler_settings.rank.number))
        return;
    int saved = profiler_shield();
    process.node = node;
    corescope_set_rank(node);
    corescope_aside(move_to_node, NULL);
    profiler_unshield(saved);
}

void profiler_join_world(int rank, int size)
{
    if (!process.measured)
        return;
    int saved = profiler_shield();
    struct live_process *entry = corescope_process();
    if (entry)
        entry->job_size = size;
    process.has_told_node = size != profiler_settings.rank.job_size;
    profiler_set_node(rank);
    /* likwid-analyze around a job script takes itself for the only rank. */
    if (profiler_is_analysed() && entry && entry->run.size == 1)
        corescope_set_rank(rank);
    if (rank == 0)
        roster_seal(&process.roster);
    profiler_unshield(saved);
}

int profiler_node(void)
{
    return process.node;
}

bool profiler_is_measuring(void)
{
    return process.measured;
}

static void sign_as_child(void *unused)
{
    (void)unused;
    roster_inherit(&process.roster, process.last_context ? ++*process.last_context : getpid());
    process.has_told_node = false;
    sign();
    corescope_metadata_number("pid", getpid());
}

/* Such a child is not the program's: MPI_Init() makes one to start its daemon. */
static __thread bool forks_shielded __attribute__((tls_model("initial-exec")));

static void before_fork(void)
{
    forks_shielded = shield_is_up();
}

static void after_fork_in_parent(void)
{
    forks_shielded = false;
}

/* This makes the child's record, while the thread's tree is still the parent's. */
static void after_fork_in_child(void)
{
    if (forks_shielded)
        process.measured = false;
    if (!process.measured)
        return;
    int saved = profiler_shield();
    corescope_aside(sign_as_child, NULL);
    profiler_unshield(saved);
}

static void tell_observers(struct thread *thread, const struct node *node, bool entering,
                           const uint64_t *reading)
{
    for (corescope_observer *const *observer = profiler_settings.observers; *observer; observer++)
        (*observer)(thread, node, entering, reading);
}

static void join_run(const struct profiler_settings *settings)
{
    struct error err;
    if (!settings->writes_profile) {
        /* Its record must not pass for the folder's latest run. */
        uint32_t origin = (uint32_t)clock_nanoseconds(CLOCK_REALTIME);
        process.roster.run =
            (struct run_id){1, settings->rank.job, origin, settings->rank.job_size};
        process.roster.rank = settings->rank.number;
    } else if (roster_join(&process.roster, settings->directory, TAU_ROSTER, settings->rank,
                           settings->family, &err) < 0) {
        profiler_note("%s; empty the folder before each run", err.message);
    }
}

int profiler_begin(const struct profiler_settings *settings, struct error *err)
{
    profiler_settings = *settings;
    process.node = settings->rank.number;
    join_run(settings);
    struct corescope_settings core = {
        .record_folder = settings->directory,
        .events = settings->events,
        .rank = process.node,
        .run = process.roster.run,
        .root = profiler_timer(TAU_ROOT_NAME, GROUP_DEFAULT,
                               settings->has_phases ? "TAU_UTILITY" TAU_PHASE_MARK : "TAU_UTILITY"),
        .observer = settings->observers[1] ? tell_observers : settings->observers[0],
    };
    if (core.root)
        core.root->reads_shared = true;
    if (corescope_start(&core, err) < 0)
        return -1;
    /* A launcher's run stands, unless profile files are written too. */
    if (settings->launched && !settings->writes_profile && corescope_process()) {
        process.roster.run = corescope_process()->run;
        process.roster.is_descendant = corescope_process()->is_descendant;
    }
    sign();
    void *shared = mmap(NULL, sizeof *process.last_context, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared != MAP_FAILED)
        *(process.last_context = shared) = process.roster.context;
    pthread_atfork(before_fork, after_fork_in_parent, NULL);
    corescope_on_fork(after_fork_in_child);
    events_start();
    process.measured = true;
    return 0;
}

const char *profiler_end(enum live_ending ending, int exit_status)
{
    struct live_process *entry = process.measured ? corescope_process() : NULL;
    if (!entry || !atomic_exchange(&process.measured, false))
        return NULL;
    /* Under an unknown launcher all ranks began as rank 0, and another may have had its files. */
    if (process.has_told_node)
        move_to_node(NULL);
    entry->exit_status = exit_status;
    entry->ending = ending;
    const char *record = corescope_checkpoint(true);
    roster_leave(&process.roster);
    return record;
}
