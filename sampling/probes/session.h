/* One run of a program under tau_pin. */
#ifndef SAMPLING_PROBES_SESSION_H
#define SAMPLING_PROBES_SESSION_H

#include "launch/child.h"
#include "sampling/probes/counting.h"
#include "sampling/probes/estimating.h"
#include "sampling/probes/tracefs.h"

/* Starts zeroed. */
struct session {
    struct strlist notes; /* for the user; the caller takes them out */
    bool sampled;
    struct child child;
    struct probe_plan plan;
    struct trace_event event;
    struct feed feed;
    struct family family;
    struct counting counting;
    struct estimating estimating;
};

/* Gets ready to run. Where the kernel refuses the probes it samples, with a note. */
int session_prepare(struct session *session, const struct launch *launch,
                    const struct choice *choice, int node, bool sample, struct error *err);

/* Runs the program to its end. The result is then the family's, with a rank for each process. */
int session_run(struct session *session, struct error *err);

void session_clear(struct session *session);

#endif
