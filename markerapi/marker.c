/* The marker functions of likwid-marker.h. */
#pragma GCC visibility push(default)
#include "markerapi/likwid-marker.h"
#pragma GCC visibility pop

#include "markerapi/library/session.h"
#include "runtime/core/nodes.h"
#include "runtime/core/passes.h"
#include "runtime/core/pins.h"
#include "runtime/core/process.h"
#include "runtime/core/shared.h"
#include "runtime/core/tag.h"
#include "runtime/core/threads.h"
#include "runtime/core/totals.h"
#include "runtime/core/tracks.h"
#include "runtime/core/warn.h"

#include <errno.h>
#include <limits.h>
#include <math.h>

/* Deeper recursion is counted in the open pass, so that starts without stops cannot fill memory. */
enum { DEEPEST_RECURSION = 128 };

#define RARE __attribute__((noinline, cold))

static inline bool is_off(void)
{
    return atomic_load_explicit(&process_state, memory_order_relaxed) == PROCESS_OFF;
}

static void warn_of_invalid(const char *tag)
{
    static atomic_flag warned_of_null = ATOMIC_FLAG_INIT, warned_of_length = ATOMIC_FLAG_INIT;
    if (!tag && !atomic_flag_test_and_set(&warned_of_null))
        warn_user("a marker's tag is NULL; such calls are ignored");
    if (tag && !atomic_flag_test_and_set(&warned_of_length))
        warn_user("the tag '%.60s...' is longer than %d bytes; such calls are ignored", tag,
                  LIKWID_MARKER_MAX_TAG);
}

/* As tree_find_under(), but it spares a look at the region, which is cold if there are many. */
static inline struct node *find_tag(const struct thread *thread, const struct node *parent,
                                    const char *tag)
{
    for (uintptr_t at = tree_hash(parent, tag_key(tag, strlen(tag)));; at++) {
        struct node *node = thread->slots[at & thread->slot_mask];
        if (!node)
            return NULL;
        __builtin_prefetch(node->totals, true);
        if (LIKELY(node->parent == parent && strcmp(node->name, tag) == 0 &&
                   (node->way != MARKER_WITH_CARE || node->region->kind == LIVE_MARKER)))
            return node;
    }
}

/* Takes the lock only for a tag that is new to the thread. */
static struct region *region_of(struct thread *thread, const char *tag)
{
    if (!tag || strnlen(tag, LIKWID_MARKER_MAX_TAG + 1) > LIKWID_MARKER_MAX_TAG) {
        warn_of_invalid(tag);
        return NULL;
    }
    const struct node *head = find_tag(thread, &worker_of(thread)->track->index, tag);
    return head ? head->region : corescope_region(LIVE_MARKER, tag, NULL, 0, NULL);
}

/* The node to enter. Without one, `status` says whether the start counts all the same. */
RARE static struct node *make_tag(struct thread *thread, const char *tag, int *status)
{
    struct worker *worker = worker_of(thread);
    struct region *region = region_of(thread, tag);
    struct node *node = region && thread->top->depth >= DEEPEST_RECURSION
                            ? nodes_find_open(worker, region->key)
                            : NULL;
    if (node) {
        node->repeats++;
        *status = 0;
        return NULL;
    }
    if (!thread->top->parent)
        pins_check(worker);
    *status = region ? -ENOMEM : -EFAULT;
    return corescope_child(thread, region);
}

/* ---- Start and stop. The usual cases call nothing; each other one is a tail call. ---- */

#define APART __attribute__((noinline))

static inline int release(struct worker *worker, int status)
{
    thread_release(&worker->thread);
    return status;
}

/* The pages have been copied by now. A second reading keeps that work out of the region. */
ALWAYS_INLINE int read_start_again(struct worker *worker, struct node *node)
{
    uint64_t *start = live_start(node->totals);
    if (node->way == MARKER_BY_PAGES && !node->repeats && bundle_is_as_copied(worker->bundle) &&
        !bundle_read_quickly(worker->bundle, start, true))
        passes_read(worker, start);
    return release(worker, 0);
}

APART static int begin_in_full(struct worker *worker, struct node *node)
{
    passes_begin(worker, node);
    return release(worker, 0);
}

APART static int begin_after_copying(struct worker *worker, struct node *node)
{
    passes_begin(worker, node);
    return read_start_again(worker, node);
}

APART static int begin_with_care(struct worker *worker, struct node *node)
{
    corescope_enter(&worker->thread, node);
    return read_start_again(worker, node);
}

/* The counters are read last here, and first in a stop, to keep the search out of the region. */
ALWAYS_INLINE int begin(struct worker *worker, struct node *node)
{
    struct live_node *totals = node->totals;
    worker->last_started = node;
    if (LIKELY(node->way == MARKER_BY_TICKS && !totals->words[1])) {
        worker->thread.top = node;
        totals->words[1] = ticks_read();
        return release(worker, 0);
    }
    uint64_t *start = live_start(totals);
    if (node->way == MARKER_WITH_CARE || start[READING_TICKS])
        return begin_with_care(worker, node);
    worker->thread.top = node;
    if (node->way != MARKER_BY_PAGES)
        return begin_in_full(worker, node);
    if (bundle_read_quickly(worker->bundle, start, true))
        return release(worker, 0);
    return begin_after_copying(worker, node);
}

APART static int start_by_text(const char *tag, struct worker *worker)
{
    struct thread *thread = &worker->thread;
    struct node *node = worker->last_started->successor;
    if (worker->guessed_wrong ||
        !(tag && node->parent == thread->top && strcmp(node->name, tag) == 0)) {
        int status;
        node = tag ? find_tag(thread, thread->top, tag) : NULL;
        if (!node && !(node = make_tag(thread, tag, &status)))
            return release(worker, status);
        worker->guessed_wrong = worker->last_started->successor != node;
        worker->last_started->successor = node;
    }
    if ((uintptr_t)tag - process_constants.start < process_constants.size)
        node->literal = tag;
    return begin(worker, node);
}

APART static int start_rarely(const char *tag)
{
    struct thread *thread = corescope_hold(true);
    return thread ? start_by_text(tag, worker_of(thread)) : -EFAULT;
}

/* Programs repeat themselves, so the search is mostly one comparison. */
int likwid_markerStartRegion(const char *regionTag)
{
    struct thread *thread = corescope_thread;
    if (!thread_try_hold(thread, true))
        return !thread && LIKELY(is_off()) ? -EFAULT : start_rarely(regionTag);
    struct worker *worker = worker_of(thread);
    struct node *node = worker->last_started->successor;
    if (LIKELY(node->literal == regionTag && node->parent == thread->top))
        return begin(worker, node);
    return start_by_text(regionTag, worker);
}

RARE static int end_with_care(const char *tag, struct worker *worker)
{
    struct region *region = region_of(&worker->thread, tag);
    struct node *node = region ? nodes_find_open(worker, region->key) : NULL;
    if (node)
        passes_end(worker, node);
    else
        warn_misuse(region, MISUSE_STOP);
    return release(worker, node ? 0 : -EFAULT);
}

ALWAYS_INLINE void end_pass(struct worker *worker, struct node *node, size_t words)
{
    worker->thread.top = node->parent;
    passes_add(node->totals, worker->thread.last_stop, words);
    node->totals->calls++;
}

ALWAYS_INLINE int end_after_reading(const char *tag, struct worker *worker)
{
    struct node *node = worker->thread.top;
    if (node->way == MARKER_WITH_CARE || node->repeats ||
        (node->literal != tag && !(tag && strcmp(node->name, tag) == 0)))
        return end_with_care(tag, worker);
    end_pass(worker, node, worker->track->meter.own_width);
    if (node->is_inside)
        shared_leave(worker, node, true);
    return release(worker, 0);
}

APART static int end_by_text(const char *tag, struct worker *worker)
{
    return end_after_reading(tag, worker);
}

APART static int stop_in_full(const char *tag, struct worker *worker)
{
    passes_read(worker, worker->thread.last_stop);
    return end_after_reading(tag, worker);
}

APART static int stop_rarely(const char *tag)
{
    struct thread *thread = corescope_hold(false);
    return thread ? stop_in_full(tag, worker_of(thread)) : -EFAULT;
}

int likwid_markerStopRegion(const char *regionTag)
{
    struct thread *thread = corescope_thread;
    if (!thread_try_hold(thread, false))
        return !thread && LIKELY(is_off()) ? -EFAULT : stop_rarely(regionTag);
    struct worker *worker = worker_of(thread);
    struct node *node = thread->top;
    if (LIKELY(node->way == MARKER_BY_TICKS)) {
        uint64_t now = *thread->last_stop = ticks_read();
        if (!LIKELY(node->literal == regionTag && !node->repeats))
            return end_by_text(regionTag, worker);
        struct live_node *totals = node->totals;
        thread->top = node->parent;
        totals->words[READING_TICKS] += now - totals->words[1];
        totals->words[1] = 0;
        totals->calls++;
        return release(worker, 0);
    }
    if (node->way != MARKER_BY_PAGES ||
        !bundle_read_quickly(worker->bundle, thread->last_stop, false))
        return stop_in_full(regionTag, worker);
    if (!LIKELY(node->literal == regionTag && !node->repeats))
        return end_by_text(regionTag, worker);
    end_pass(worker, node, node->totals->width);
    return release(worker, 0);
}

/* ---- The other calls ---- */

void likwid_markerInit(void)
{
    static atomic_flag told = ATOMIC_FLAG_INIT;
    if (process_reopen())
        threads_leave_round();
    if (process_start()) {
        pins_place_main();
        session_open();
    } else if (corescope_launch() == CORESCOPE_ALONE && !atomic_flag_test_and_set(&told)) {
        warn_user("running without markers; to measure them, use likwid-perfctr -m");
    }
}

void likwid_markerThreadInit(void)
{
    if (is_off() || !process_start())
        return;
    pins_place_caller();
    struct thread *thread = thread_hold(true);
    if (!thread)
        return;
    pins_check(worker_of(thread));
    thread_release(thread);
}

int likwid_markerRegisterRegion(const char *regionTag)
{
    struct thread *thread = thread_hold(true);
    if (!thread)
        return -EFAULT;
    pins_check(worker_of(thread));
    bool made = corescope_child(thread, region_of(thread, regionTag));
    thread_release(thread);
    return made ? 0 : -EFAULT;
}

void likwid_markerGetRegion(const char *regionTag, int *nr_events, double *events, double *time,
                            int *count)
{
    struct region_totals totals = {0};
    size_t filled = 0, capacity = nr_events && events && *nr_events > 0 ? (size_t)*nr_events : 0;
    struct thread *thread = thread_hold(true);
    if (thread) {
        filled = corescope_totals(thread, region_of(thread, regionTag), &totals, events, capacity);
        thread_release(thread);
    }
    if (nr_events)
        *nr_events = (int)filled;
    if (time)
        *time = totals.seconds;
    if (count)
        *count = totals.calls < INT_MAX ? (int)totals.calls : INT_MAX;
}

static int reset(struct worker *worker, struct region *region)
{
    const struct node *head = region ? nodes_head(worker, region) : NULL;
    if (!head || nodes_find_open(worker, region->key)) {
        warn_misuse(region, head ? MISUSE_RESET_RUNNING : MISUSE_RESET_UNKNOWN);
        return -EFAULT;
    }
    totals_reset(worker, head);
    return 0;
}

int likwid_markerResetRegion(const char *regionTag)
{
    struct thread *thread = thread_hold(true);
    if (!thread)
        return -EFAULT;
    int status = reset(worker_of(thread), region_of(thread, regionTag));
    thread_release(thread);
    return status;
}

/* In a recursion it goes to the outermost pass, which is the one that counts. */
static int declare(struct worker *worker, struct region *region, struct live_amounts amounts)
{
    if (!(amounts.flops >= 0 && amounts.bytes >= 0 && isfinite(amounts.flops + amounts.bytes))) {
        warn_misuse(region, MISUSE_WORK);
        return -EFAULT;
    }
    struct node *node = region ? nodes_find_open(worker, region->key) : NULL;
    for (struct node *outer = node; outer && node->recursive; outer = outer->parent)
        node = outer->region == region ? outer : node;
    if (!node)
        node = corescope_child(&worker->thread, region);
    return node && totals_declare(worker, node, amounts) ? 0 : -EFAULT;
}

int likwid_markerDeclareWork(const char *regionTag, double flops, double bytes)
{
    bool is_behind = corescope_thread && corescope_thread->stale && threads_is_behind();
    struct thread *thread = !corescope_thread && is_off() ? NULL : thread_hold(is_behind);
    if (!thread)
        return -EFAULT;
    struct live_amounts amounts = {flops, bytes};
    return release(worker_of(thread),
                   declare(worker_of(thread), region_of(thread, regionTag), amounts));
}

void likwid_markerNextGroup(void)
{
    if (is_off() || !process_start())
        return;
    tracks_next_group();
    /* A thread that has never measured is not set up for this. */
    struct thread *thread = threads_is_attached() ? thread_hold(true) : NULL;
    if (thread)
        thread_release(thread);
}

int likwid_markerWriteFile(const char *markerfile)
{
    return markerfile ? process_write_file(markerfile) : -EFAULT;
}

void likwid_markerClose(void)
{
    if (process_state == PROCESS_ON)
        session_close();
    process_close();
}
