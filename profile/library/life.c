#include "profile/library/life.h"

#include "intercept/heap/level.h"
#include "launch/rank.h"
#include "profile/library/build_marks.h"
#include "profile/library/filter.h"
#include "profile/library/metadata.h"
#include "profile/library/writing.h"
#include "runtime/profiler/ending.h"
#include "runtime/profiler/gauges.h"
#include "runtime/profiler/heap.h"
#include "runtime/profiler/process.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/signals.h"
#include "runtime/profiler/unwind.h"
#include "sampling/sampler.h"
#include "trace/record/tracer.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#pragma weak profiler_heap_bytes
#pragma weak profiler_heap_is_wrapped

#define MARK(symbol) __asm__(symbol) __attribute__((weak, visibility("default")))
extern const char phases_mark[] MARK(MARK_PHASES);
extern const char parameters_mark[] MARK(MARK_PARAMETERS);
extern const char disabled_mark[] MARK(MARK_DISABLED);

static atomic_bool tried;
static struct tau_settings settings;
static char directory[PATH_MAX];

/* The settings have taken memory, so a C library that has given out none is not the allocator. */
static void check_allocator(void)
{
    if (profiler_heap_bytes ? profiler_heap_is_wrapped()
                            : !settings.tracks_heap || heap_kilobytes())
        return;
    settings.tracks_heap = false;
    profiler_note(
        "the heap is not measured: %s has its own malloc()%s", program_invocation_short_name,
        profiler_heap_bytes ? "" : "; if that is a shared library's, use tau_exec -memory");
}

static void read_settings(bool launched)
{
    settings_read(&settings, "/proc/self/exe", profiler_heap_bytes);
    settings_choose_kind(&settings, phases_mark != NULL, parameters_mark != NULL);
    if (settings.tracks_leaks && !profiler_heap_bytes)
        profiler_note(
            "TAU_TRACK_MEMORY_LEAKS has no effect: run the program under tau_exec -memory");
    check_allocator();
    for (size_t i = 0; i < settings.notes.count; i++)
        profiler_note("%s", settings.notes.items[i]);
    /* A launcher chooses the events itself, and writes the result. */
    if (launched)
        strlist_clear(&settings.metrics);
    if (launched && !settings.profile_folder)
        settings.format = FORMAT_NONE;
}

static void add_observers(struct profiler_settings *profiler)
{
    char folder[PATH_MAX];
    struct error err;
    corescope_observer **next = profiler->observers;
    const char *wanted = settings.trace_folder ? settings.trace_folder : settings.start_folder;
    if (settings.sampled) {
        *next++ = sampler_observe;
        *profiler->listeners = sampler_catch_up;
    }
    if (settings.trace && (settings_make_folder(folder, "TRACEDIR", wanted, &err) < 0 ||
                           !(*next = tracer_start(folder, settings.trace, profiler, &err)))) {
        profiler_note("%s; the program runs without a trace", err.message);
        settings.trace = NULL;
        if (!variables_text(&settings.variables, "TAU_PROFILE") && !profiler->launched)
            settings.format = FORMAT_PROFILE;
    }
    if (settings.trace)
        next++;
    if (settings.tracks_heap)
        *next = heap_observer();
}

static int make_folder(struct error *err)
{
    const char *wanted = settings.profile_folder;
    /* A run that is only traced still needs a place for its record. */
    if (settings.format == FORMAT_NONE && settings.trace &&
        (!wanted || settings_make_folder(directory, "PROFILEDIR", wanted, err) < 0))
        wanted = settings.trace_folder;
    return settings_make_folder(directory, "PROFILEDIR", wanted ? wanted : settings.start_folder,
                                err);
}

static int start(struct error *err)
{
    bool launched = corescope_launch() == CORESCOPE_FOR_FUNCTIONS;
    struct profiler_settings *profiler = &settings.profiler;
    read_settings(launched);
    profiler->launched = launched;
    profiler->rank = rank_read();
    profiler->directory = directory;
    profiler->heap_bytes = profiler_heap_bytes;
    profiler->judge = filter_judge;
    profiler->name_of = filter_name_of;
    add_observers(profiler);
    /* A launcher has a folder of its own for the record. */
    if (make_folder(err) < 0) {
        if (!launched)
            return -1;
        if (settings.format != FORMAT_NONE)
            profiler_note("%s; no profile files are written", err->message);
        settings.format = FORMAT_NONE;
    }
    profiler->writes_profile = settings.format != FORMAT_NONE;
    profiler->writes_at_exec = settings.format == FORMAT_PROFILE;
    filter_start();
    filter_add_file("TAU_SELECT_FILE", settings.select_file);
    filter_add_file("TAU_PLUGINS",
                    *settings.plugin_select_file ? settings.plugin_select_file : NULL);
    writing_start();
    if (profiler_begin(profiler, err) < 0)
        return -1;
    variables_pass_on_start();
    ending_prepare();
    signals_install();
    metadata_add_standard(settings.makefile);
    metadata_add_settings(&settings);
    if (settings.verbose)
        profiler_note("process %d is node %d, context %d; PROFILEDIR is %s", (int)getpid(),
                      profiler_node(), profiler_roster()->context, directory);
    return 0;
}

static void start_or_tell(void *unused)
{
    struct error err;
    (void)unused;
    if (start(&err) < 0)
        profiler_note("%s; the program runs without a profile", err.message);
}

/* It inherits the preloads, and must pass them on to the ranks that it starts. */
static bool is_mpi_daemon(void)
{
    static const char *const names[] = {"orted", "prte", "prted", "hydra_pmi_proxy", NULL};
    for (const char *const *name = names; *name; name++)
        if (strcmp(program_invocation_short_name, *name) == 0)
            return true;
    return false;
}

bool life_start(void)
{
    profiler_start();
    if (tried || atomic_exchange(&tried, true))
        return profiler_is_measuring();
    corescope_on_jump(unwind_before_jump);
    if (corescope_launch() == CORESCOPE_FOR_MARKERS || is_mpi_daemon() || disabled_mark != NULL)
        return false;
    int saved = profiler_shield();
    corescope_aside(start_or_tell, NULL);
    profiler_unshield(saved);

    /* This enters the root, and makes the caller thread 0. */
    struct thread *thread = profiler_is_measuring() ? thread_hold(true) : NULL;
    if (thread) {
        thread_release(thread);
        gauges_start();
    }
    return profiler_is_measuring();
}

static int name_counters(struct profile *profile, const void *unused, struct error *err)
{
    (void)unused, (void)err;
    tracer_name_counters(profile->result);
    return 0;
}

void life_start_observers(void)
{
    if (tracer_has_counters())
        writing_with_profile(name_counters, NULL);
    if (settings.sampled)
        sampler_start(&settings.sampling);
}

static void add_last_metadata(void *unused)
{
    (void)unused;
    metadata_add_ending();
}

/* What needs malloc() is done now: the program's own may not outlast its library's destructor. */
__attribute__((destructor)) static void finish_when_unloaded(void)
{
    if (!profiler_is_measuring() || corescope_is_borrower())
        return;
    gauges_finish();
    int saved = profiler_shield();
    corescope_aside(add_last_metadata, NULL);
    profiler_unshield(saved);
    ending_note_unloading();
}
