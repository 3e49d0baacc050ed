/* One run of a program under tau_pin. */
#ifndef SAMPLING_PROBES_RUN_H
#define SAMPLING_PROBES_RUN_H

#include "launch/child.h"
#include "sampling/probes/counting.h"
#include "sampling/probes/sampled.h"
#include "sampling/probes/tracefs.h"

/* Starts zeroed. */
struct probe_run {
    struct strlist notes; /* for the user; the caller takes them out */
    bool sampled;
    struct child child;
    struct probe_points points;
    struct trace_event event;
    struct feed feed;
    struct family family;
    struct counting counting;
    struct sampled_family samples;
};

/* Gets ready to run. Where the kernel refuses the probes it samples, with a note. */
int probe_run_prepare(struct probe_run *run, const struct launch *launch,
                      const struct choice *choice, struct record_shelter shelter, bool sample,
                      struct error *err);

/*
 * Runs the program to its end. The result is then the family's, with a rank for each process. If it
 * was sampled, it is in the records of `samples` instead.
 */
int probe_run_follow(struct probe_run *run, struct error *err);

void probe_run_clear(struct probe_run *run);

#endif
