/* The heap's level, and TAU_TRACK_HEAP, which takes it at each start and stop of a timer. */
#include "runtime/profiler/heap.h"

#include "runtime/profiler/allocated.h"
#include "runtime/profiler/events.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/settings.h"

#include <errno.h>
#include <math.h>
#include <sys/mman.h>

enum { DEEPEST = 4096 };

static struct region *at_entry, *at_exit, *increase, *decrease;

/* For each open timer of the thread, by its depth. */
static __thread double *entry_levels __attribute__((tls_model("initial-exec")));

double heap_kilobytes(void)
{
    return (profiler_settings.heap_bytes ? (double)profiler_settings.heap_bytes()
                                         : allocated_bytes()) /
           1024;
}

static void note_entry(struct thread *thread, const struct node *node, double level)
{
    if (!entry_levels) {
        int saved_errno = errno;
        void *room = mmap(NULL, DEEPEST * sizeof level, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        entry_levels = room == MAP_FAILED ? NULL : room;
        errno = saved_errno;
    }
    if (entry_levels && node->depth < DEEPEST)
        entry_levels[node->depth] = level;
    if (!isnan(level))
        events_add(thread, at_entry, level, true);
}

static void note_exit(struct thread *thread, const struct node *node, double level)
{
    double change = entry_levels && node->depth < DEEPEST ? level - entry_levels[node->depth] : 0;
    /* The context is the timer that has just been left. */
    thread->top = (struct node *)node;
    if (!isnan(level))
        events_add(thread, at_exit, level, true);
    if (fabs(change) > 0)
        events_add(thread, change > 0 ? increase : decrease, fabs(change), true);
    thread->top = node->parent;
    if (entry_levels && !thread->top->parent) {
        munmap(entry_levels, DEEPEST * sizeof level);
        entry_levels = NULL;
    }
}

static void observe(struct thread *thread, const struct node *node, bool entering,
                    const uint64_t *reading)
{
    (void)reading;
    (entering ? note_entry : note_exit)(thread, node, heap_kilobytes());
}

corescope_observer *heap_observer(void)
{
    at_entry = profiler_event("Heap Memory Used (KB) at Entry");
    at_exit = profiler_event("Heap Memory Used (KB) at Exit");
    increase = profiler_event("Increase in Heap Memory (KB)");
    decrease = profiler_event("Decrease in Heap Memory (KB)");
    return observe;
}
