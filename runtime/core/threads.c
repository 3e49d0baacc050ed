#include "runtime/core/threads.h"

#include "pin/preload/hook.h"
#include "runtime/core/forks.h"
#include "runtime/core/lock.h"
#include "runtime/core/nodes.h"
#include "runtime/core/passes.h"
#include "runtime/core/process.h"
#include "runtime/core/record.h"
#include "runtime/core/shared.h"
#include "runtime/core/units.h"
#include "runtime/core/warn.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

enum { COST_TRIALS = 4 };

__thread struct thread *corescope_thread __attribute__((tls_model("initial-exec")));

static __thread struct {
    int number;            /* plus one; 0 until it has one */
    bool ended;            /* or failed: it is not measured any more */
    struct worker *forked; /* counts since the fork, but is not in a record yet */
    pid_t lender;          /* the process that has called vfork(), until it is back */
    bool was_free;         /* the thread was not held at that call */
} self __attribute__((tls_model("initial-exec")));

/* These need the lock. */
static struct worker *workers, *main_worker;
static int last_number;
static uint64_t final_ticks;
static pthread_key_t exit_key;
static bool hooks_installed;

static struct region no_region = {.kind = LIVE_TIMER, .name = "", .file = "", .label = ""};

/* Thread 0 is the caller. */
static int pinned_cpu(pid_t thread)
{
    cpu_mask mask;
    if (sched_getaffinity(thread, sizeof mask, mask) < 0 || CPU_COUNT_S(sizeof mask, mask) != 1)
        return LIVE_NONE;
    int cpu = 0;
    while (!CPU_ISSET_S((size_t)cpu, sizeof mask, mask))
        cpu++;
    return cpu;
}

/* Needs the lock. */
static void note_late_pinning(struct worker *worker, pid_t thread)
{
    if (worker->cpu != LIVE_NONE)
        return;
    worker->cpu = pinned_cpu(thread);
    for (struct track *track = worker->tracks; track; track = track->next)
        if (track->layout)
            track->layout->cpu = worker->cpu;
}

static int own_number(void)
{
    if (!self.number)
        self.number = 1 + (gettid() == getpid() ? 0 : ++last_number);
    return self.number - 1;
}

/* ---- Groups ---- */

/* The CPU whose units the thread has. Under -C, one that is not pinned yet will be on the first. */
static int home_of(const struct worker *worker)
{
    const struct brief *brief = process_setup()->brief;
    return worker->cpu != LIVE_NONE ? worker->cpu : brief->cpu_count ? *brief_cpus(brief) : 0;
}

/* As the columns are ordered: by rank, by the CPU's place in the list, and by number. */
static uint64_t standing_of(const struct worker *worker)
{
    const struct brief *brief = process_setup()->brief;
    uint64_t position = 0;
    while (position < brief->cpu_count && brief_cpus(brief)[position] != home_of(worker))
        position++;
    return (uint64_t)brief->rank << 39 | position << 24 |
           ((uint64_t)worker->thread.number & 0xffffff);
}

static struct track *open_track(struct worker *worker, uint32_t group)
{
    struct track *track = arena_allocate(&worker->arena, sizeof *track);
    if (!track || !meter_open(&track->meter, process_plan(group), worker->cpu, home_of(worker),
                              &worker->arena))
        return NULL;
    track->scratch = arena_allocate(&worker->arena, track->meter.place.width * sizeof(uint64_t));
    if (!track->scratch) {
        meter_close(&track->meter, false);
        return NULL;
    }
    track->group = group;
    nodes_init(&track->base, NULL, &no_region);
    nodes_init(&track->index, NULL, &no_region);
    track->next = worker->tracks;
    worker->tracks = track;
    return track;
}

/* The extra look at the clock stands for the search for the tag. It also warms the code up. */
static uint64_t measure_pair(struct meter *meter, uint64_t *reading)
{
    uint64_t quickest = UINT64_MAX;
    for (int trial = 0; trial < COST_TRIALS; trial++) {
        uint64_t before = timebase_now();
        for (int boundary = 0; boundary < 2; boundary++) {
            meter_read(meter, reading);
            meter_try_units(meter);
        }
        uint64_t taken = timebase_now() - before;
        quickest = taken < quickest ? taken : quickest;
    }
    return quickest;
}

static bool record_track(struct worker *worker, struct track *track)
{
    struct meter *meter = &track->meter;
    size_t sources_size = meter->source_count * sizeof *meter->sources;
    struct live_layout *layout = record_reserve(
        LIVE_LAYOUT, sizeof *layout + 2 * meter->place.width * sizeof(uint64_t) + sources_size,
        worker);
    if (!layout)
        return false;
    layout->thread = (uint32_t)worker->thread.number;
    layout->cpu = worker->cpu;
    layout->group = process_recorded_group(track->group);
    layout->width = meter->place.width;
    layout->source_count = meter->source_count;
    if (sources_size)
        memcpy(live_sources(layout), meter->sources, sources_size);
    layout->pair_ticks = measure_pair(meter, live_last_stop(layout));
    track->layout_number = record_commit(layout);
    track->layout = layout;
    return true;
}

/* Needs the lock, and an empty stack. After a failure the thread keeps the group that it had. */
static bool use_group(struct worker *worker, uint32_t group)
{
    struct track *track = worker->tracks;
    while (track && track->group != group)
        track = track->next;
    if (worker->track)
        meter_enable(&worker->track->meter, false);
    if (track)
        meter_enable(&track->meter, true);
    else
        track = open_track(worker, group);
    units_keep_running(process_plan((uint32_t)process_active_group()));
    if (!track || (!track->layout && !record_track(worker, track))) {
        if (worker->track)
            meter_enable(&worker->track->meter, true);
        return false;
    }
    worker->track = track;
    worker->bundle = track->meter.bundles;
    worker->last_started = &track->index;
    worker->thread.top = &track->base;
    worker->thread.last_stop = live_last_stop(track->layout);
    return true;
}

static void follow_group(struct worker *worker)
{
    worker->thread.stale = false;
    uint32_t group = (uint32_t)process_active_group();
    if (group == worker->track->group)
        return;
    struct node *open = passes_suspend(worker);
    if (lock_take()) {
        use_group(worker, group);
        lock_release();
    }
    passes_resume(worker, open, NULL);
}

void threads_next_group(void)
{
    if (!process_lock())
        return;
    process_next_group();
    for (struct worker *worker = workers; worker; worker = worker->next)
        worker->thread.stale = true;
    lock_release();
}

/* ---- Beginning and end ---- */

static struct worker *new_worker(void)
{
    struct worker *worker = forks_map_behind_wiped(sizeof *worker);
    if (!worker)
        return NULL;
    worker->thread.observer = process_setup()->observer;
    worker->cpu = pinned_cpu(0);
    return worker;
}

static void free_worker(struct worker *worker)
{
    arena_release(worker->arena);
    forks_unmap(worker, sizeof *worker);
}

static void close_meters(struct worker *worker, bool forked)
{
    for (struct track *track = worker->tracks; track; track = track->next)
        meter_close(&track->meter, forked);
}

static void leave_functions(struct thread *thread)
{
    for (struct node *node = thread->top; node->parent;) {
        if (node->region->kind == LIVE_MARKER) {
            node = node->parent;
        } else {
            corescope_leave(thread, node->region->key);
            node = thread->top;
        }
    }
}

/* The program's longjmp() is not ours if dlopen() brought the library. */
static void tell_if_left_held(void *argument)
{
    struct worker *worker = argument;
    if (worker->ignored_calls && !*thread_gate(&worker->thread))
        warn_user("a signal handler jumped out of a marker call of thread %d, so its next %" PRIu64
                  " calls were ignored; link the program with -llikwid, or preload it",
                  worker->thread.number, atomic_exchange(&worker->ignored_calls, 0));
}

static void end_thread(void *value)
{
    struct worker *worker = value;
    forks_notice();
    if (corescope_thread != &worker->thread)
        return;
    /* The thread's other destructors may enter regions, so let them all have a turn first. */
    if (!worker->exit_deferred) {
        worker->exit_deferred = true;
        pthread_setspecific(exit_key, worker);
        return;
    }
    if (worker->ignored_calls)
        corescope_aside(tell_if_left_held, worker);
    *thread_gate(&worker->thread) = 0;
    leave_functions(&worker->thread);
    passes_abandon(worker);
    self.ended = true;
    corescope_thread = NULL;
    if (!lock_take())
        return;
    *(worker->previous ? &worker->previous->next : &workers) = worker->next;
    if (worker->next)
        worker->next->previous = worker->previous;
    if (worker == main_worker)
        main_worker = NULL;
    close_meters(worker, false);
    lock_release();
    free_worker(worker);
}

/* Other processes may go on, and must not wait for this one to leave a region. */
__attribute__((destructor)) static void end_last_thread(void)
{
    if (process_lock()) {
        for (struct worker *worker = workers; worker; worker = worker->next)
            if (worker->ignored_calls)
                corescope_aside(tell_if_left_held, worker);
        lock_release();
    }
    struct thread *thread = corescope_thread;
    if (!thread_try_hold(thread, false))
        return;
    passes_abandon(worker_of(thread));
    thread_release(thread);
}

/*
 * The child's open regions count from here. Its record waits for its first call, since most
 * children only exec another program.
 */
static void after_fork_in_child(void)
{
    struct node *open = self.forked ? self.forked->inherited : NULL;
    if (corescope_thread)
        open = passes_list_open(worker_of(corescope_thread));
    for (struct worker *worker = workers; worker; worker = worker->next)
        close_meters(worker, true);
    if (self.forked)
        close_meters(self.forked, true);
    workers = main_worker = NULL;
    last_number = self.number = self.lender = 0;
    corescope_thread = NULL;
    pthread_setspecific(exit_key, NULL);
    self.forked = NULL;
    if (open && lock_take()) {
        struct worker *worker = new_worker();
        struct track *track = worker ? open_track(worker, (uint32_t)process_active_group()) : NULL;
        if (track) {
            worker->inherited = open;
            meter_read(&track->meter, track->scratch);
            self.forked = worker;
        }
        lock_release();
    }
}

/* Needs the lock. */
static struct worker *attach(void)
{
    if (!hooks_installed) {
        if (pthread_key_create(&exit_key, end_thread) != 0)
            return NULL;
        process_on_fork(after_fork_in_child);
        hooks_installed = true;
    }
    struct worker *worker = self.forked ? self.forked : new_worker();
    self.forked = NULL;
    if (!worker)
        return NULL;
    worker->thread.number = own_number();
    worker->standing = standing_of(worker);
    uint32_t active = (uint32_t)process_active_group();
    uint32_t group = worker->tracks ? worker->tracks->group : active;
    if (!nodes_start(worker) || !use_group(worker, group)) {
        close_meters(worker, false);
        free_worker(worker);
        return NULL;
    }
    worker->thread.stale = group != active;
    worker->next = workers;
    if (workers)
        workers->previous = worker;
    workers = worker;
    /* The main thread is pinned when it creates its first thread, perhaps inside a region. */
    if (worker->thread.number == 0)
        main_worker = worker;
    else if (main_worker)
        note_late_pinning(main_worker, getpid());
    pthread_setspecific(exit_key, worker);
    corescope_thread = &worker->thread;
    return worker;
}

static void enter_first_regions(struct worker *worker)
{
    struct thread *thread = &worker->thread;
    if (worker->inherited) {
        passes_resume(worker, worker->inherited, worker->track->scratch);
        for (struct node *node = thread->top; node->parent; node = node->parent)
            node->totals->flags |= LIVE_INHERITED;
        worker->inherited = NULL;
        return;
    }
    struct node *root = corescope_child(thread, process_setup()->root);
    if (root)
        tree_enter(thread, root, 0);
}

static struct thread *hold_new_thread(void)
{
    if (self.ended || process_state == PROCESS_OFF || !process_start() || !lock_take())
        return NULL;
    struct worker *worker = attach();
    self.ended = !worker;
    lock_release();
    if (!worker)
        return NULL;
    enter_first_regions(worker);
    return &worker->thread;
}

bool threads_is_attached(void)
{
    return corescope_thread || self.forked;
}

void corescope_lend_thread(void)
{
    if (corescope_is_borrower())
        return;
    self.was_free = thread_try_hold(corescope_thread, false);
    self.lender = getpid();
}

bool corescope_is_borrower(void)
{
    forks_notice();
    if (!self.lender || getpid() != self.lender)
        return self.lender;
    self.lender = 0;
    if (self.was_free)
        thread_release(corescope_thread);
    return false;
}

bool corescope_is_held(void)
{
    return corescope_is_borrower() || (corescope_thread && !*thread_gate(corescope_thread));
}

void corescope_abandon_call(void)
{
    if (corescope_is_borrower() || !corescope_is_held())
        return;
    passes_repair(worker_of(corescope_thread));
    thread_release(corescope_thread);
}

struct thread *corescope_hold(bool entering)
{
    if (corescope_is_held()) {
        /* The profiler holds a thread on purpose, to keep its own work out. */
        if (corescope_thread && !self.lender && !process_setup()->root)
            worker_of(corescope_thread)->ignored_calls++;
        return NULL;
    }
    struct thread *thread = corescope_thread;
    if (!thread && !(thread = hold_new_thread()))
        return NULL;
    *thread_gate(thread) = 0;
    atomic_signal_fence(memory_order_seq_cst);
    if (entering && thread->stale)
        follow_group(worker_of(thread));
    return thread;
}

const char *corescope_checkpoint(bool finished)
{
    if (!process_lock())
        return NULL;
    const char *path = record_path();
    process_refine_clock();
    /* A stretch needs to be taken by only one of the threads that are inside. */
    for (struct node *node = corescope_thread ? corescope_thread->top : NULL; node;
         node = node->parent)
        if (node->is_inside && node->region->kind != LIVE_MARKER)
            shared_take(worker_of(corescope_thread), node);
    for (struct worker *worker = workers; worker; worker = worker->next) {
        const struct meter *meter = &worker->track->meter;
        uint64_t *reading = live_checkpoint(worker->track->layout);
        meter_ask_kernel(meter, reading);
        if (meter->usage_word && &worker->thread == corescope_thread)
            meter_read_usage(reading + meter->usage_word);
        if (finished)
            final_ticks = reading[READING_TICKS];
    }
    if (path && finished)
        record_header()->finished = true;
    record_restore();
    lock_release();
    return path;
}

uint64_t corescope_final_ticks(void)
{
    return final_ticks;
}

/* ---- Pinning ---- */

void threads_check_pinning(struct worker *worker)
{
    if (worker->cpu != LIVE_NONE || !lock_take())
        return;
    note_late_pinning(worker, 0);
    lock_release();
}

void threads_pin_main(void)
{
    if (corescope_pin_main_thread && process_setup()->brief->cpu_count > 0)
        corescope_pin_main_thread();
}

void threads_pin(void)
{
    const struct brief *brief = process_setup()->brief;
    size_t count = brief->cpu_count;
    threads_pin_main();
    /* LLVM's OpenMP would take the main thread's one CPU for all that the program may use. */
    if (count == 0 || (gettid() == getpid() && dlsym(RTLD_DEFAULT, "__kmpc_fork_call")) ||
        !lock_take())
        return;
    if (pinned_cpu(0) == LIVE_NONE) {
        const int32_t *cpus = brief_cpus(brief);
        cpu_mask mask = {0};
        CPU_SET_S((size_t)cpus[(size_t)own_number() % count], sizeof mask, mask);
        sched_setaffinity(0, sizeof mask, mask);
    }
    lock_release();
}
