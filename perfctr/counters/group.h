/*
 * One perf_event group: counters that run together and are read with one system call. Nothing here
 * allocates memory. Failures are errno values, which counter_failure_text() puts into words.
 */
#ifndef PERFCTR_COUNTERS_GROUP_H
#define PERFCTR_COUNTERS_GROUP_H

#include "perfctr/events/encoding.h"
#include "result/reading/source.h"

#include <stddef.h>
#include <sys/types.h>

enum { COUNTER_GROUP_MAX = 32 };

/* Whose events are counted. */
struct counter_target {
    pid_t pid;           /* a thread; 0 for the calling one; -1 for everything on `cpu` */
    int cpu;             /* -1 for wherever the thread runs */
    bool inherit;        /* also the threads and processes that it starts */
    bool on_exec;        /* the thread's next exec enables the group */
    bool user_reads;     /* ask for reads without a system call, which arm64 gives only so */
    bool pinned;         /* it takes no turns: it runs all the time, or fails with ENODATA */
    bool logs_switches;  /* it writes a record when its threads get or lose the CPU */
    unsigned long flags; /* for perf_event_open(), besides close-on-exec */
};

static const struct counter_target COUNTER_THIS_THREAD = {.pid = 0, .cpu = -1};

/* It counts nothing and needs no privilege, but has times like any other event. */
extern const struct event_encoding COUNTER_DUMMY;

/*
 * Starts zeroed. The first descriptor is the leader's. A program may close them and get the numbers
 * again for files of its own, so each is used only if it still has the kernel's ID of its event.
 */
struct counter_group {
    size_t count;
    int fds[COUNTER_GROUP_MAX];
    uint64_t ids[COUNTER_GROUP_MAX];
};

enum { COUNTER_BLOCK_MAX = BLOCK_COUNTS + COUNTER_GROUP_MAX };

/* These return 0 or an errno value, which is EBADF for a descriptor that is no longer ours. */

/* Opens one more counter. A group starts disabled, and must be complete before it is enabled. */
int counter_group_add(struct counter_group *group, const struct event_encoding *encoding,
                      const struct counter_target *target);

/* Opens these counters, disabled. After a failure the group is empty. */
int counter_group_open(struct counter_group *group, const struct event_encoding *encodings,
                       size_t count, const struct counter_target *target);

/* Appends a descriptor that another process has opened, or closes it. */
int counter_group_adopt(struct counter_group *group, int fd);

/*
 * For use inside a program. Many threads need many descriptors: once they would crowd the
 * program's, the soft limit is raised and they move above those that select() can take. The last
 * quarter always stays the program's.
 */
int counter_group_step_aside(struct counter_group *group);

int counter_group_enable(const struct counter_group *group, bool enable);

/* Fills a block with the totals since it was opened. Leaves errno alone; no cancellation point. */
int counter_group_read(const struct counter_group *group, uint64_t *block);

/* Whether the event can be opened on its own. It is closed again. */
int counter_probe(const struct event_encoding *encoding, const struct counter_target *target);

void counter_group_close(struct counter_group *group);

#endif
