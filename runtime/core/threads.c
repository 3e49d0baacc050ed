#include "runtime/core/threads.h"

#include "runtime/core/forks.h"
#include "runtime/core/lock.h"
#include "runtime/core/nodes.h"
#include "runtime/core/passes.h"
#include "runtime/core/pins.h"
#include "runtime/core/process.h"
#include "runtime/core/tracks.h"
#include "runtime/core/units.h"
#include "runtime/core/warn.h"
#include "runtime/core/workers.h"

#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

__thread struct thread *corescope_thread __attribute__((tls_model("initial-exec")));

static __thread struct {
    bool ended;            /* or failed: it is not measured any more */
    struct worker *forked; /* counts since the fork, but is not in a record yet */
    pid_t lender;          /* the process that has called vfork(), until it is back */
    bool was_free;         /* the thread was not held at that call */
} self __attribute__((tls_model("initial-exec")));

/* These need the lock. */
static struct worker *main_worker;
static const struct brief *forked_brief; /* that of a `forked` worker, which is in no list */
static pthread_key_t exit_key;
static bool hooks_installed;

static struct worker *new_worker(void)
{
    struct worker *worker = forks_map_behind_wiped(sizeof *worker);
    if (!worker) {
        warn_of_short_memory();
        return NULL;
    }
    worker->thread.observer = process_setup()->observer;
    worker->cpu = pins_cpu(0);
    return worker;
}

static void free_worker(struct worker *worker)
{
    arena_release(worker->arena);
    forks_unmap(worker, sizeof *worker);
}

static bool is_brief_used(const struct brief *brief)
{
    const struct worker *worker = workers_first();
    while (worker && worker->brief != brief)
        worker = worker->next;
    return worker || brief == forked_brief ||
           (process_state == PROCESS_ON && brief == process_setup()->brief);
}

/* For the calling thread's own worker. Needs the lock. */
static void detach(struct worker *worker)
{
    corescope_thread = NULL;
    workers_remove(worker);
    if (worker == main_worker)
        main_worker = NULL;
    tracks_close(worker, false);
    if (worker->round != process_round())
        units_close_unused(is_brief_used);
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
    detach(worker);
    lock_release();
    free_worker(worker);
}

/* Other processes may go on, and must not wait for this one to leave a region. */
__attribute__((destructor)) static void end_last_thread(void)
{
    if (process_lock()) {
        for (struct worker *worker = workers_first(); worker; worker = worker->next)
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
    if (threads_is_behind())
        open = NULL;
    for (struct worker *worker = workers_first(); worker; worker = worker->next)
        tracks_close(worker, true);
    if (self.forked)
        tracks_close(self.forked, true);
    workers_forget();
    main_worker = NULL;
    self.lender = 0;
    corescope_thread = NULL;
    pthread_setspecific(exit_key, NULL);
    self.forked = NULL;
    forked_brief = NULL;
    if (open && lock_take()) {
        struct worker *worker = new_worker();
        struct track *track = worker ? tracks_open(worker, (uint32_t)process_active_group()) : NULL;
        if (track) {
            worker->inherited = open;
            meter_read(&track->meter, track->scratch);
            self.forked = worker;
            forked_brief = worker->brief;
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
    if (self.forked)
        forked_brief = NULL;
    if (threads_is_behind()) {
        tracks_close(self.forked, false);
        free_worker(self.forked);
        self.forked = NULL;
    }
    struct worker *worker = self.forked ? self.forked : new_worker();
    self.forked = NULL;
    if (!worker)
        return NULL;
    worker->thread.number = workers_own_number();
    worker->standing = tracks_standing(worker);
    uint32_t active = (uint32_t)process_active_group();
    uint32_t group = worker->tracks ? worker->tracks->group : active;
    if (!nodes_start(worker) || !tracks_use(worker, group)) {
        tracks_close(worker, false);
        free_worker(worker);
        return NULL;
    }
    worker->thread.stale = group != active;
    workers_add(worker);
    /* The main thread is pinned when it creates its first thread, perhaps inside a region. */
    if (worker->thread.number == 0)
        main_worker = worker;
    else if (main_worker)
        pins_note_late(main_worker, getpid());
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
    /* The round may have ended meanwhile. */
    struct worker *worker = process_state == PROCESS_ON ? attach() : NULL;
    self.ended = !worker && process_state == PROCESS_ON;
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

bool threads_is_behind(void)
{
    const struct worker *worker = corescope_thread ? worker_of(corescope_thread) : self.forked;
    return worker && worker->round != process_round();
}

/* For a held worker. Its open passes count in neither round. */
static void retire(struct worker *worker)
{
    if (!lock_take()) {
        worker->thread.stale = true;
        thread_release(&worker->thread);
        return;
    }
    passes_abandon(worker);
    pthread_setspecific(exit_key, NULL);
    detach(worker);
    free_worker(worker);
    lock_release();
}

void threads_leave_round(void)
{
    if (threads_is_behind() && thread_try_hold(corescope_thread, false)) {
        retire(worker_of(corescope_thread));
    } else if (lock_take()) {
        units_close_unused(is_brief_used);
        lock_release();
    }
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
    if (!entering || !thread->stale)
        return thread;
    tracks_follow(worker_of(thread));
    if (!threads_is_behind())
        return thread;
    retire(worker_of(thread));
    return corescope_thread ? NULL : hold_new_thread();
}
