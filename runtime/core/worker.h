/* All that the runtime keeps for one thread. */
#ifndef RUNTIME_CORE_WORKER_H
#define RUNTIME_CORE_WORKER_H

#include "runtime/core/meter.h"
#include "runtime/core/tree.h"

/* How a marker's node is started and stopped. The last three need no care but for their reading. */
enum marker_way { MARKER_WITH_CARE, MARKER_BY_TICKS, MARKER_BY_PAGES, MARKER_IN_FULL };

/* A thread's measurement with one -g group, or with all at once. */
struct track {
    struct meter meter;
    struct live_layout *layout; /* NULL until it is in the record */
    uint32_t layout_number, group;
    struct node base;
    /* The parent of one node for each region, which heads the list of its nodes in the tree. */
    struct node index;
    uint64_t *scratch; /* room for a reading */
    struct track *next;
};

struct worker {
    struct thread thread;
    struct node *last_started;   /* a marker's node, or the index */
    const struct bundle *bundle; /* the track's first */
    struct track *track;         /* the current one of `tracks` */
    struct track *tracks;
    const struct brief *brief; /* that of its round */
    unsigned round;
    uint64_t standing; /* among the threads that share a unit: the first has the lowest */
    uint32_t split_passes;
    size_t node_count;
    struct arena arena;
    atomic_int cpu;                 /* that it is pinned to, or LIVE_NONE */
    _Atomic uint64_t ignored_calls; /* those that found the thread held */
    bool is_task;                   /* see corescope_add_task() */
    bool exit_deferred;
    bool guessed_wrong; /* the last marker that was searched for was not the successor */

    /* In a forked child, until its first call: the open regions. `scratch` has their start. */
    struct node *inherited;

    struct worker *next, *previous;
};

static inline struct worker *worker_of(struct thread *thread)
{
    return (struct worker *)thread;
}

#endif
