#include "runtime/core/process.h"

#include "base/host.h"
#include "runtime/core/forks.h"
#include "runtime/core/lock.h"
#include "runtime/core/record.h"
#include "runtime/core/timebase.h"
#include "runtime/core/units.h"
#include "runtime/core/variables.h"
#include "runtime/core/warn.h"
#include "runtime/core/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

atomic_int process_state;
struct loaded_range process_constants;

static struct process_setup setup;
static atomic_int active_group;
static _Atomic double seconds_per_tick;
static void (*end_threads_at_fork)(void);
static atomic_bool has_switched;
static atomic_uint round_number;

/*
 * The descriptor, or a mapping of it, holds the lock by which the launcher keeps the records. A
 * launcher that is done takes that lock itself, until no name leads to the file any more.
 */
static int open_locked(const char *name)
{
    struct flock lock = {.l_type = F_RDLCK, .l_start = BRIEF_IN_USE, .l_len = 1};
    struct stat opened, named;
    int fd = open(name, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return -1;
    bool is_refused = fcntl(fd, F_OFD_SETLK, &lock) < 0 && (errno == EAGAIN || errno == EACCES);
    if (!is_refused && fstat(fd, &opened) == 0 && stat(name, &named) == 0 &&
        opened.st_dev == named.st_dev && opened.st_ino == named.st_ino)
        return fd;
    close(fd);
    errno = ENOENT;
    return -1;
}

/* The launcher's descriptor serves only if it is still that of this brief. */
static int open_spare(const char *spare, const char *path)
{
    char target[PATH_MAX] = "";
    bool is_brief = spare && readlink(spare, target, sizeof target - 1) > 0 &&
                    strncmp(target, path, strlen(path)) == 0;
    errno = ENOENT;
    return is_brief ? open_locked(spare) : -1;
}

static int open_brief(char path[static PATH_MAX], const char *folder, const char *spare)
{
    snprintf(path, PATH_MAX, "%s/" BRIEF_FILE, folder);
    int fd = open_locked(path);
    return fd < 0 && errno == ENOENT ? open_spare(spare, path) : fd;
}

/* A child that is forked before the first marker may outlive its parent. It inherits the lock. */
__attribute__((constructor)) static void hold_brief(void)
{
    char path[PATH_MAX];
    int saved = errno;
    struct environment variables = environment_read();
    int fd = variables.records ? open_brief(path, variables.records, variables.spare_brief) : -1;
    if (fd >= 0) {
        (void)!mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, fd, 0);
        close(fd);
    }
    errno = saved;
}

static int map_brief(const char *folder, const char *spare, struct error *err)
{
    char path[PATH_MAX];
    struct stat status;
    int fd = open_brief(path, folder, spare);
    if (fd < 0)
        return error_system(err, errno, "cannot open %s", path);
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    struct brief *brief = size < sizeof *brief
                              ? MAP_FAILED
                              : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    if (brief == MAP_FAILED || memcmp(brief->magic, BRIEF_MAGIC, sizeof BRIEF_MAGIC) != 0 ||
        brief->size != size)
        return error_set(err, "%s was not written by this release's likwid-perfctr", path);
    setup.brief = brief;
    return 0;
}

void process_on_fork(void (*handler)(void))
{
    end_threads_at_fork = handler;
}

static void after_fork_in_child(void)
{
    record_abandon();
    variables_disown();
    units_after_fork();
    if (end_threads_at_fork)
        end_threads_at_fork();
}

bool process_lock(void)
{
    return process_state == PROCESS_ON && (forks_notice(), lock_take());
}

/*
 * A program that changes groups itself must have the first to itself until it does. If all groups
 * fit, that makes no difference. Else the program's imports tell whether it may.
 */
static bool may_count_all_groups(const struct brief *brief)
{
    return brief->group_count > 1 && (!brief_plan(brief, brief->group_count)->is_crowded ||
                                      !(loaded_imports("likwid_markerNextGroup", &setup) ||
                                        loaded_imports("likwid_markernextgroup_", &setup)));
}

/* A launcher hears of a record that could not be made; the program's own queries still work. */
static int begin(const char *folder, int rank, struct run_id run, bool needs_file,
                 struct error *err)
{
    if (round_number == 0)
        timebase_start();
    if (record_create(folder, setup.brief, rank, run, setup.root ? LIVE_UNSIGNED : 0, err) < 0) {
        if (needs_file)
            return -1;
        warn_user("%s", err->message);
    }
    seconds_per_tick = record_header()->seconds_per_tick;
    setup.counts_all_groups = may_count_all_groups(setup.brief);
    active_group = 0;
    has_switched = false;
    units_start(setup.brief);
    if (round_number == 0) {
        process_constants = loaded_constants();
        forks_watch(after_fork_in_child);
    }
    process_state = PROCESS_ON;
    return 0;
}

static int begin_under_launcher(const char *folder, const char *spare_brief, struct error *err)
{
    return map_brief(folder, spare_brief, err) < 0
               ? -1
               : begin(folder, setup.brief->rank, setup.brief->run, false, err);
}

static int begin_by_variables(const struct environment *variables, struct error *err)
{
    const char *folder = variables_prepare(variables, round_number, err);
    if (!folder || begin_under_launcher(folder, NULL, err) < 0)
        return -1;
    variables_sign();
    return 0;
}

static int plan_events(const char *const *events, struct error *err)
{
    const struct plugin *plugin = variables_plugin(err);
    struct stand_in *stand_in = plugin ? plugin->prepare_events(events, warn_user, err) : NULL;
    if (!stand_in)
        return -1;
    int status = map_brief(plugin->folder(stand_in), NULL, err);
    plugin->release(stand_in);
    return status;
}

static int begin_alone(const struct corescope_settings *settings, struct error *err)
{
    static struct brief time_alone;
    host_name(time_alone.host);
    setup.brief = &time_alone;
    if (settings->events && *settings->events && plan_events(settings->events, err) < 0)
        return -1;
    return begin(settings->record_folder, settings->rank, settings->run, true, err);
}

/* Returns 0 also if there is nothing to start. */
static int start(const struct corescope_settings *settings, struct error *err)
{
    if (process_state == PROCESS_ON || !lock_take())
        return 0;
    int status = 0;
    if (process_state != PROCESS_ON) {
        struct environment variables = environment_read();
        if (variables.records)
            status = begin_under_launcher(variables.records, variables.spare_brief, err);
        else if (variables.result_file)
            status = begin_by_variables(&variables, err);
        else if (settings)
            status = begin_alone(settings, err);
        if (process_state != PROCESS_ON)
            process_state = PROCESS_OFF;
    }
    lock_release();
    return status;
}

int corescope_start(const struct corescope_settings *settings, struct error *err)
{
    setup.root = settings->root;
    setup.observer = settings->observer;
    return start(settings, err);
}

static void start_or_warn(void *unused)
{
    struct error err;
    (void)unused;
    if (start(NULL, &err) < 0)
        warn_user("%s; markers are off", err.message);
}

bool process_start(void)
{
    if (process_state == PROCESS_ON)
        return true;
    if (corescope_launch() != CORESCOPE_ALONE)
        corescope_aside(start_or_warn, NULL);
    else
        atomic_compare_exchange_strong(&process_state, &(int){PROCESS_UNDECIDED}, PROCESS_OFF);
    return process_state == PROCESS_ON;
}

enum corescope_launch corescope_launch(void)
{
    struct environment variables = environment_read();
    if (variables.wants_functions)
        return CORESCOPE_FOR_FUNCTIONS;
    return variables.records || variables.result_file ? CORESCOPE_FOR_MARKERS : CORESCOPE_ALONE;
}

const struct process_setup *process_setup(void)
{
    return &setup;
}

int process_active_group(void)
{
    return process_state == PROCESS_ON ? active_group : -1;
}

const struct counter_plan *process_plan(uint32_t group)
{
    if (setup.brief->group_count == 0)
        return NULL;
    return brief_plan(setup.brief,
                      group == 0 && setup.counts_all_groups ? setup.brief->group_count : group);
}

uint32_t process_recorded_group(uint32_t group)
{
    return group == 0 && setup.counts_all_groups && !has_switched ? LIVE_ALL_GROUPS : group;
}

static void note_switch(void)
{
    if (setup.counts_all_groups && !has_switched) {
        record_text(LIVE_SWITCHED, "", "");
        units_tell_of_switch(process_plan(0));
    }
    has_switched = true;
}

void process_keep_to_one_group(void)
{
    if (has_switched || !lock_take())
        return;
    note_switch();
    lock_release();
}

void process_next_group(void)
{
    note_switch();
    active_group = (uint32_t)active_group + 1 < setup.brief->group_count ? active_group + 1 : 0;
    units_keep_running(process_plan((uint32_t)active_group));
}

void process_refine_clock(void)
{
    seconds_per_tick = timebase_seconds_per_tick();
    if (record_path())
        record_header()->seconds_per_tick = seconds_per_tick;
}

uint64_t corescope_ticks(void)
{
    return timebase_now();
}

double corescope_measure_tick(void)
{
    return timebase_seconds_per_tick();
}

double corescope_seconds_per_tick(void)
{
    return seconds_per_tick;
}

void corescope_metadata(const char *key, const char *value)
{
    if (!process_lock())
        return;
    record_text(LIVE_METADATA, key, value);
    lock_release();
}

void corescope_metadata_number(const char *key, long long number)
{
    char text[32];
    snprintf(text, sizeof text, "%lld", number);
    corescope_metadata(key, text);
}

bool corescope_discard(struct region *timer)
{
    if (!process_lock())
        return false;
    bool is_new = !__atomic_exchange_n(&timer->is_discarded, true, __ATOMIC_RELAXED);
    if (record_region(timer) != LIVE_NONE)
        timer->entry->kind = LIVE_DISCARDED;
    lock_release();
    return is_new;
}

struct live_process *corescope_process(void)
{
    if (!process_lock())
        return NULL;
    struct live_process *process = record_process();
    lock_release();
    return process;
}

void *corescope_add_entry(const struct live_entry *model, int32_t *number)
{
    if (!process_lock())
        return NULL;
    void *entry = record_reserve(model->type, model->size, NULL);
    if (entry)
        *number = (int32_t)record_commit(memcpy(entry, model, model->size));
    lock_release();
    return entry;
}

int32_t corescope_region_number(struct region *region)
{
    if (!process_lock())
        return LIVE_NONE;
    int32_t number = record_region(region);
    lock_release();
    return number;
}

const char *corescope_record(void)
{
    return process_state == PROCESS_ON ? record_path() : NULL;
}

void corescope_set_impatient(bool impatient)
{
    lock_set_impatient(impatient);
}

void corescope_set_rank(int rank)
{
    if (corescope_launch() == CORESCOPE_FOR_MARKERS || !process_lock())
        return;
    record_set_rank(rank);
    lock_release();
}

struct export_call {
    struct marker_export request;
    int status;
};

static void export_aside(void *argument)
{
    struct export_call *call = argument;
    if (!process_lock())
        return;
    process_refine_clock();
    record_restore();
    call->status = variables_export(call->request);
    lock_release();
}

static int export_markers(struct marker_export request)
{
    struct export_call call = {request, -EFAULT};
    if (process_state == PROCESS_ON)
        corescope_aside(export_aside, &call);
    return call.status;
}

int process_write_file(const char *path)
{
    return export_markers((struct marker_export){path});
}

int process_marker_totals(struct marker_file *totals)
{
    return export_markers((struct marker_export){.totals = totals});
}

/* The profiler, which has a root, tells of the end itself. A child of vfork() has no record. */
static void note_exit(void)
{
    if (setup.root || !record_path() || record_header()->pid != getpid())
        return;
    record_process()->ending = LIVE_EXITED;
    record_note_shortage();
}

static void deliver(bool is_ending)
{
    process_refine_clock();
    /* The copy of a child's record would pass for that of one that has ended. */
    if (is_ending || (record_path() && !record_process()->is_descendant))
        record_restore();
    if (is_ending) {
        note_exit();
        units_keep_running(NULL);
    }
    variables_deliver(is_ending);
}

static void close_aside(void *is_ending)
{
    if (!process_lock())
        return;
    deliver(*(bool *)is_ending);
    lock_release();
}

void process_close(void)
{
    if (process_state == PROCESS_ON)
        corescope_aside(close_aside, &(bool){false});
}

unsigned process_round(void)
{
    return round_number;
}

bool process_lock_round(unsigned round)
{
    if (!lock_take())
        return false;
    if (round == round_number)
        return true;
    lock_release();
    return false;
}

static void reopen_aside(void *has_ended)
{
    if (!process_lock())
        return;
    if (!setup.root && variables_reopen()) {
        deliver(true);
        variables_forget();
        process_state = PROCESS_UNDECIDED;
        /* A thread clears its flag and then looks at the number, so the number comes first. */
        round_number++;
        for (struct worker *worker = workers_first(); worker; worker = worker->next)
            worker->thread.stale = true;
        *(bool *)has_ended = true;
    }
    lock_release();
}

bool process_reopen(void)
{
    bool has_ended = false;
    if (process_state == PROCESS_ON)
        corescope_aside(reopen_aside, &has_ended);
    return has_ended;
}

void process_note_reading(const char *path)
{
    if (!process_lock())
        return;
    variables_note_reading(path);
    lock_release();
}

__attribute__((destructor)) static void end_process(void)
{
    if (process_state == PROCESS_ON)
        corescope_aside(close_aside, &(bool){true});
}
