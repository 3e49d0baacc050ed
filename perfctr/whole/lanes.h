/* A plan's bundles for threads, opened from outside on each CPU: for a process, or for all. */
#ifndef PERFCTR_WHOLE_LANES_H
#define PERFCTR_WHOLE_LANES_H

#include "perfctr/whole/column.h"

/* Starts zeroed but for its first three fields. */
struct lanes {
    const struct counter_plan *plan;
    const struct counter_site *site;
    struct counter_column *columns;

    pid_t *threads; /* inheritance covers only those that start after the open */
    size_t thread_count;
    /*
     * By thread, bundle and column. A thread's group on one CPU cannot tell waiting for the PMU
     * from running on another CPU. So its last bundle is a witness: a software event, which never
     * waits.
     */
    struct lane *all;
    bool started;
};

/* Finds the threads. */
int lanes_prepare(struct lanes *lanes, struct error *err);

/* How many descriptors they will need, at most. */
size_t lanes_descriptor_count(const struct lanes *lanes);

/* Opens them disabled. A refusal fails the column's sources, and is no error. */
int lanes_open(struct lanes *lanes, struct error *err);

void lanes_enable(struct lanes *lanes, bool enable);

/* Adds what was counted since the last call to the columns' pending words. */
void lanes_collect(struct lanes *lanes);

/* Whether a collection can reset the processor's top-down shares, which keeps them fine. */
bool lanes_can_reset_topdown(const struct lanes *lanes);

/* After the process has ended: whether its exec failed to start the counters. */
bool lanes_never_started(const struct lanes *lanes);

/* Whether the process has spent a good part of its time on CPUs outside the site's. */
bool lanes_have_strayed(const struct lanes *lanes);

void lanes_close(struct lanes *lanes);

#endif
