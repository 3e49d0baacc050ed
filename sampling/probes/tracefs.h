/*
 * Defines all probes as one event of the kernel's tracing file system. Otherwise each probe needs
 * an event for each CPU, and the kernel takes some 50 ms to close each.
 */
#ifndef SAMPLING_PROBES_TRACEFS_H
#define SAMPLING_PROBES_TRACEFS_H

#include "sampling/probes/points.h"

/* Starts zeroed. */
struct trace_event {
    bool defined;
    int root;
    char name[64];
    uint64_t id; /* the config of a PERF_TYPE_TRACEPOINT */
};

/* False without the privilege or the kernel's support. It also removes what killed runs left. */
bool trace_event_define(struct trace_event *event, const struct probe_points *points,
                        const struct choice *choice);

/* Close its perf events first. */
void trace_event_remove(struct trace_event *event);

#endif
