#include "intercept/openmp/ompt.h"

#include "base/array.h"
#include "intercept/openmp/activity.h"
#include "runtime/profiler/profiler.h"

#include <dlfcn.h>
#include <stdlib.h>

/* The part of the interface that is used here, as the OpenMP 5 standard defines it. */
enum {
    ON_PARALLEL_BEGIN = 3,
    ON_PARALLEL_END = 4,
    ON_TASK_CREATE = 5,
    ON_TASK_SCHEDULE = 6,
    ON_IMPLICIT_TASK = 7,
    ON_SYNC_WAIT = 16,
    ON_MUTEX_ACQUIRE = 26,
    ON_MUTEX_ACQUIRED = 27,
};
enum { SCOPE_BEGIN = 1, SCOPE_END = 2 };
enum { SET_SOMETIMES = 3 };
enum { PARALLEL_IS_LEAGUE = 0x40000000, TASK_IS_INITIAL = 1, TASK_IS_EXPLICIT = 4 };
enum { TASK_COMPLETE = 1, TASK_YIELD, TASK_CANCEL, TASK_DETACH, TASK_SWITCH = 7 };
enum { MUTEX_LOCK = 1, MUTEX_NEST_LOCK = 3, MUTEX_CRITICAL = 5, MUTEX_ATOMIC, MUTEX_ORDERED };
enum {
    SYNC_IMPLICIT = 2, /* before OpenMP 5.1, for both a work-sharing and a closing barrier */
    SYNC_EXPLICIT,
    SYNC_IMPLEMENTATION,
    SYNC_TASKWAIT,
    SYNC_TASKGROUP,
    SYNC_REDUCTION,
    SYNC_WORKSHARE,
    SYNC_CLOSING,
};

/* The runtime keeps one for each region and task. Ours hold a team, or a site with these marks. */
typedef uintptr_t tool_data;
enum { HAS_STARTED = 1, IS_OPENER = 2, IS_WORKER = 4, MARKS = 7 };

typedef void any_function(void);
struct tool {
    int (*initialise)(any_function *(*look_up)(const char *name), int device, tool_data *data);
    void (*finalise)(tool_data *data);
    tool_data data;
};

static __thread struct {
    const void *task_return_address;
    const struct site *last_task;
    uint64_t asked_for_lock_at;
} self __attribute__((tls_model("initial-exec")));

static atomic_bool is_active, has_rival;
atomic_bool ompt_has_announcements;
__thread struct announced ompt_announced __attribute__((tls_model("initial-exec")));

bool ompt_is_active(void)
{
    return is_active;
}

const char *ompt_obstacle(void)
{
    return is_active || !ompt_has_announcements ? NULL
           : has_rival                          ? "another tool uses the runtime's OMPT interface"
                       : "the runtime has no OMPT interface, or OMP_TOOL disables it";
}

/* ---- Regions ---- */

static void on_parallel_begin(tool_data *task, const void *frame, tool_data *region,
                              unsigned most_threads, int flags, const void *return_address)
{
    (void)task, (void)frame;
    const struct site *site = ompt_announced.region;
    ompt_announced.region = NULL;
    *region = 0;
    /* A league of teams, and the regions that the runtime opens for those, are not parallel work.
     */
    if (flags & PARALLEL_IS_LEAGUE || (!site && !return_address))
        return;
    if (!LIKELY(site))
        site = activity_site_of_call(activity_own(), return_address, SITE_PARALLEL);
    struct activity *activity = activity_own();
    struct team *team =
        activity ? activity_fork(activity, site, site->runtime, most_threads) : NULL;
    if (team)
        team->return_address = return_address;
    *region = (tool_data)team;
}

static void on_parallel_end(const tool_data *region, tool_data *task, int flags,
                            const void *return_address)
{
    (void)region, (void)task, (void)return_address;
    struct activity *activity = activity_own();
    /* By now another thread may have taken over `region`, so the thread's own frames decide. */
    if (activity && !(flags & PARALLEL_IS_LEAGUE))
        activity_join(activity);
}

/* A worker's end comes only when it is next woken, long after its closing barrier has ended it. */
static void on_implicit_task(int endpoint, const tool_data *region, tool_data *task, unsigned size,
                             unsigned number, int flags)
{
    struct activity *activity = flags & TASK_IS_INITIAL ? NULL : activity_own();
    if (!activity || !task)
        return;
    if (endpoint == SCOPE_BEGIN) {
        *task = !region || !*region ? 0 : number ? IS_WORKER : IS_OPENER;
        if (*task)
            activity_share_begin(activity, (struct team *)*region, number, size);
    } else if (*task == IS_OPENER) {
        activity_share_end(activity);
    }
}

/* ---- Waits ---- */

static enum site_kind kind_of_sync(int kind)
{
    switch (kind) {
    case SYNC_EXPLICIT:
        return SITE_EXPLICIT_BARRIER;
    case SYNC_IMPLICIT:
    case SYNC_WORKSHARE:
        return SITE_WORKSHARE_BARRIER;
    case SYNC_IMPLEMENTATION:
    case SYNC_REDUCTION:
        return SITE_RUNTIME_BARRIER;
    case SYNC_TASKWAIT:
        return SITE_TASKWAIT;
    case SYNC_TASKGROUP:
        return SITE_TASKGROUP;
    default:
        return SITE_BARRIER;
    }
}

/* Older runtimes give the opener the region's own address in it, and workers none. */
static bool is_closing(int kind, const struct team *team, const void *return_address)
{
    return kind == SYNC_CLOSING ||
           (kind == SYNC_IMPLICIT &&
            (!return_address || (team && return_address == team->return_address)));
}

static void on_sync_wait(int kind, int endpoint, tool_data *region, const tool_data *task,
                         const void *return_address)
{
    (void)region;
    struct activity *activity = activity_own();
    if (!activity)
        return;
    if (endpoint == SCOPE_END) {
        activity_wait_end(activity);
        return;
    }
    /* A barrier of a team that is not followed may end only at its next fork. */
    if (kind != SYNC_TASKWAIT && kind != SYNC_TASKGROUP && (!task || !*task))
        return;
    const struct team *team = task && *task == IS_OPENER ? activity_sharing_team(activity) : NULL;
    if (is_closing(kind, team, return_address))
        activity_share_end(activity);
    else
        activity_wait_begin(activity,
                            activity_site_of_call(activity, return_address, kind_of_sync(kind)));
}

static enum site_kind kind_of_mutex(int kind)
{
    return kind == MUTEX_CRITICAL ? SITE_CRITICAL
           : kind == MUTEX_ATOMIC ? SITE_ATOMIC
                                  : SITE_ORDERED;
}

/* Older runtimes report a mere try for a lock as a wait, which has no end if the try fails. */
static void on_mutex_acquire(int kind, unsigned hint, unsigned implementation, uint64_t mutex,
                             const void *return_address)
{
    (void)hint, (void)implementation, (void)mutex;
    struct activity *activity = activity_own();
    if (activity && kind >= MUTEX_CRITICAL)
        activity_wait_begin(activity,
                            activity_site_of_call(activity, return_address, kind_of_mutex(kind)));
    else if (activity && !ompt_has_announcements)
        self.asked_for_lock_at = corescope_ticks();
}

/* Where the program's calls reach the wrappers, those time the locks. */
static void on_mutex_acquired(int kind, uint64_t mutex, const void *return_address)
{
    (void)mutex;
    struct activity *activity = activity_own();
    enum site_kind lock = kind == MUTEX_LOCK ? SITE_LOCK : SITE_NEST_LOCK;
    if (activity && kind >= MUTEX_CRITICAL)
        activity_wait_end(activity);
    else if (activity && !ompt_has_announcements && (kind == MUTEX_LOCK || kind == MUTEX_NEST_LOCK))
        activity_wait_since(activity, activity_site_of_call(activity, return_address, lock),
                            self.asked_for_lock_at);
}

/* ---- Tasks ---- */

static const struct site *site_in(const tool_data *task)
{
    return task ? (const struct site *)(*task & ~(tool_data)MARKS) : NULL;
}

/* A taskloop is announced once, and its tasks are made by its thread or by one another. */
static void on_task_create(const tool_data *parent, const void *frame, tool_data *task, int flags,
                           int has_dependences, const void *return_address)
{
    (void)frame, (void)has_dependences;
    struct activity *activity = activity_own();
    *task = 0;
    if (!activity || !(flags & TASK_IS_EXPLICIT))
        return;
    if (ompt_announced.task) {
        self.last_task = ompt_announced.task;
        self.task_return_address = return_address;
        ompt_announced.task = NULL;
    }
    const struct site *site = self.task_return_address == return_address ? self.last_task
                              : ompt_has_announcements                   ? site_in(parent)
                                                                         : NULL;
    *task = (tool_data)(site ? site : activity_site_of_call(activity, return_address, SITE_TASK));
}

/* An untied task runs in parts, and each of those ends with a switch back to what it interrupted.
 */
static void on_task_schedule(const tool_data *prior, int status, tool_data *next)
{
    struct activity *activity = activity_own();
    bool goes_on = status == TASK_SWITCH || status == TASK_YIELD;
    bool ends = status == TASK_COMPLETE || status == TASK_CANCEL || status == TASK_DETACH;
    if (!activity || !(goes_on || ends))
        return;
    const struct task_run *running = activity_task(activity);
    if (running && running->identity == prior && (ends || running->interrupted == next)) {
        activity_task_end(activity);
    } else if (goes_on && site_in(next)) {
        activity_task_begin(activity,
                            (struct task_run){site_in(next), next, prior, *next & HAS_STARTED});
        *next |= HAS_STARTED;
    }
}

/* ---- The start ---- */

static int initialise(any_function *(*look_up)(const char *name), int device, tool_data *data)
{
    static const struct {
        int event;
        any_function *callback;
    } callbacks[] = {
        {ON_PARALLEL_BEGIN, (any_function *)on_parallel_begin},
        {ON_PARALLEL_END, (any_function *)on_parallel_end},
        {ON_IMPLICIT_TASK, (any_function *)on_implicit_task},
        {ON_SYNC_WAIT, (any_function *)on_sync_wait},
        {ON_MUTEX_ACQUIRE, (any_function *)on_mutex_acquire},
        {ON_MUTEX_ACQUIRED, (any_function *)on_mutex_acquired},
        {ON_TASK_CREATE, (any_function *)on_task_create},
        {ON_TASK_SCHEDULE, (any_function *)on_task_schedule},
    };
    (void)device, (void)data;
    int (*set)(int, any_function *) = (int (*)(int, any_function *))look_up("ompt_set_callback");
    for (size_t i = 0; i < ARRAY_LENGTH(callbacks); i++)
        if (!set || set(callbacks[i].event, callbacks[i].callback) < SET_SOMETIMES)
            return false;
    is_active = true;
    return true;
}

static void finalise(tool_data *data)
{
    (void)data;
}

/* A runtime has one tool, and the user's own comes first. */
EXPORTED struct tool *ompt_start_tool(unsigned version, const char *runtime);
struct tool *ompt_start_tool(unsigned version, const char *runtime)
{
    static struct tool ours = {initialise, finalise};
    __typeof__(ompt_start_tool) *next = dlsym(RTLD_NEXT, "ompt_start_tool");
    dlerror();
    struct tool *rival = next ? next(version, runtime) : NULL;
    const char *libraries = getenv("OMP_TOOL_LIBRARIES");
    profiler_start();
    has_rival = rival || (libraries && *libraries);
    return has_rival || corescope_launch() == CORESCOPE_FOR_MARKERS ? rival : &ours;
}
