/* The start and the end of a measured process. */
#include "runtime/profiler/process.h"

#include "launch/rank.h"
#include "profile/api/TAU.h"
#include "profile/output/xml.h"
#include "result/live/record.h"
#include "result/tau/name.h"
#include "runtime/profiler/detached.h"
#include "runtime/profiler/events.h"
#include "runtime/profiler/filter.h"
#include "runtime/profiler/folder.h"
#include "runtime/profiler/metadata.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/readings.h"
#include "runtime/profiler/settings.h"
#include "runtime/profiler/shield.h"
#include "runtime/profiler/signals.h"
#include "runtime/profiler/timers.h"
#include "runtime/profiler/tracing.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    atomic_bool tried, measured;
    bool launched; /* under --functions: the launcher reads and removes the record */
    atomic_int node;
    int first_node;
    int context;              /* 0 for the first process of a rank */
    atomic_int *last_context; /* shared with all descendants */
    char directory[PATH_MAX];
    struct settings settings;
    struct profiler_extension *_Atomic extensions;
    struct keyset snapshot_numbers;
    pthread_mutex_t lock;
} process = {.lock = PTHREAD_MUTEX_INITIALIZER};

const char *process_directory(void)
{
    return process.directory;
}

const struct settings *process_settings(void)
{
    return &process.settings;
}

void profiler_extend(struct profiler_extension *extension)
{
    extension->next = process.extensions;
    while (!atomic_compare_exchange_weak(&process.extensions, &extension->next, extension))
        continue;
}

static void set_context(int context)
{
    process.context = context;
    metadata_add_number(KEY_CONTEXT, context);
}

void profiler_set_node(int node)
{
    /* A launcher's ranks stand: serial code often says 0, and then each rank would write node 0. */
    if (!process.measured || process.launched || node < 0 || node == process.node ||
        (node == 0 && process.first_node))
        return;
    process.node = node;
    corescope_set_rank(node);
    set_context(0);
}

int profiler_node(void)
{
    return process.node;
}

static void after_fork_in_child(void)
{
    /* This makes the child's record, while the thread's tree is still the parent's. */
    int saved = profiler_shield();
    bool muted = shield_mute_size_limit();
    pthread_mutex_init(&process.lock, NULL);
    set_context(++*process.last_context);
    metadata_add_number("pid", getpid());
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
    for (const struct profiler_extension *it = process.extensions; it; it = it->next)
        if (it->observer)
            it->observer(thread, node, entering, reading);
}

static int start_runtime(struct error *err)
{
    struct corescope_settings runtime = {
        .record_folder = process.directory,
        .events = (const char *const *)process.settings.events.items,
        .rank = process.node,
        .root = profiler_timer(TAU_ROOT_NAME, TAU_DEFAULT, "TAU_UTILITY"),
    };
    if (runtime.root)
        runtime.root->reads_shared = true;
    for (const struct profiler_extension *it = process.extensions; it; it = it->next)
        if (it->observer)
            runtime.observer = runtime.observer ? tell_observers : it->observer;
    return corescope_start(&runtime, err);
}

static int start(struct error *err)
{
    const char *directory = profiler_setting("PROFILEDIR");
    process.launched = corescope_launch() == CORESCOPE_FOR_FUNCTIONS;
    process.node = process.first_node = rank_read().number;
    settings_read(&process.settings, process.launched);
    if (process.launched && !directory)
        process.settings.format = FORMAT_NONE;
    /* A run that is only traced still needs a place for its record. */
    if (process.settings.format == FORMAT_NONE && tracing_is_on() &&
        (!directory || folder_prepare(process.directory, "PROFILEDIR", directory, err) < 0))
        directory = profiler_setting("TRACEDIR");
    /* A launcher has a folder of its own for the record. */
    if (folder_prepare(process.directory, "PROFILEDIR", directory ? directory : ".", err) < 0 &&
        !process.launched)
        return -1;
    bool first = process.launched || folder_claim_rank(process.directory, process.node,
                                                       process.settings.format == FORMAT_PROFILE);
    filter_start();
    events_configure(process.settings.callpath_depth > 0);
    if (start_runtime(err) < 0)
        return -1;

    number_descendants(first ? 0 : getpid());
    metadata_add_standard();
    settings_record(&process.settings);
    timers_configure(process.settings.throttle, process.settings.throttle_calls,
                     process.settings.throttle_microseconds / 1e6);
    detached_prepare();
    signals_install(process.directory);
    if (profiler_flag("TAU_VERBOSE", false))
        profiler_note("process %d is node %d, context %d; PROFILEDIR is %s", (int)getpid(),
                      process.node, process.context, process.directory);
    return 0;
}

bool profiler_start(void)
{
    if (atomic_exchange(&process.tried, true) || corescope_launch() == CORESCOPE_FOR_MARKERS)
        return process.measured;
    struct error err;
    int saved = profiler_shield();
    bool muted = shield_mute_size_limit();
    process.measured = start(&err) == 0;
    shield_unmute_size_limit(muted);
    if (!process.measured)
        profiler_note("%s; the program runs without a profile", err.message);
    profiler_unshield(saved);

    /* This enters the root, and makes the caller thread 0. */
    struct thread *thread = process.measured ? thread_hold(true) : NULL;
    if (thread) {
        thread_release(thread);
        readings_start();
    }
    return process.measured;
}

bool profiler_is_measuring(void)
{
    return process.measured;
}

__attribute__((constructor(200))) static void start_when_loaded(void)
{
    profiler_start();
}

static bool act_on(const char *record, profile_action *action, const void *argument, bool notes)
{
    struct profile profile;
    struct error err;
    bool muted = shield_mute_size_limit();
    pthread_mutex_lock(&process.lock);
    bool done = profile_load(&profile, record, &err) == 0 && action(&profile, argument, &err) == 0;
    pthread_mutex_unlock(&process.lock);
    shield_unmute_size_limit(muted);
    for (size_t i = 0; notes && profile.result && i < profile.result->notes.count; i++)
        profiler_note("%s", profile.result->notes.items[i]);
    if (!done)
        profiler_note("%s", err.message);
    profile_clear(&profile);
    return done;
}

bool process_with_profile(profile_action *action, const void *argument)
{
    int saved = profiler_shield();
    const char *record = process.measured ? corescope_checkpoint(false) : NULL;
    bool done = record && act_on(record, action, argument, false);
    profiler_unshield(saved);
    return done;
}

int process_add_snapshot(const struct profile *profile, const struct result_place *place,
                         const char *label, struct error *err)
{
    return xml_add_snapshot(profile, place, process.directory, label, &process.snapshot_numbers,
                            err);
}

static int write_final(struct profile *profile, const void *unused, struct error *err)
{
    (void)unused;
    enum profile_format format = process.settings.format;
    if (format == FORMAT_PROFILE)
        return profile_write(profile, process.directory, "profile", err);
    if (format == FORMAT_MERGED)
        return xml_add_merged(profile, process.directory, err);
    for (size_t i = 0; format == FORMAT_SNAPSHOT && i < profile->rank->place_count; i++)
        if (process_add_snapshot(profile, &profile->rank->places[i], "final", err) < 0)
            return -1;
    return 0;
}

static int extend_and_write(struct profile *profile, const void *unused, struct error *err)
{
    for (const struct profiler_extension *it = process.extensions; it; it = it->next)
        if (it->finish && it->finish(profile->result, profile->rank, err) < 0)
            profiler_note("%s", err->message);
    return write_final(profile, unused, err);
}

/* A record stays if its profile cannot be written. */
static bool conclude(const char *record, profile_action *action)
{
    return act_on(record, action, NULL, true) && live_remove(record) == 0;
}

/* Children often end by _exit() or exec(), and leave only their records. */
static void conclude_children(void)
{
    struct strlist records = {0};
    folder_list_dead(&records, process.directory, process.first_node);
    for (size_t i = 0; i < records.count; i++)
        conclude(records.items[i], write_final);
    strlist_clear(&records);
}

__attribute__((destructor)) static void finish_when_unloaded(void)
{
    if (!process.measured)
        return;
    readings_finish();
    int saved = profiler_shield();
    metadata_add_ending();
    const char *record = corescope_checkpoint(true);
    process.measured = false;
    for (const struct profiler_extension *it = process.extensions; it; it = it->next)
        if (it->ended)
            it->ended();
    if (record && !process.launched) {
        if (conclude(record, extend_and_write) && !process.context)
            conclude_children();
    } else if (record && (process.extensions || process.settings.format != FORMAT_NONE)) {
        act_on(record, extend_and_write, NULL, false);
    }
    profiler_unshield(saved);
}
