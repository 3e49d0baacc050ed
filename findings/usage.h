/* What likwid-analyze has seen of the ranks from outside (result/usage.h). */
#ifndef FINDINGS_USAGE_H
#define FINDINGS_USAGE_H

#include "result/result.h"

/* Starts zeroed. */
struct usage {
    int ranks;                                /* that have it */
    double faults, bytes_touched, peak_bytes; /* sums over those */
    double kernel_seconds, last_peak_bytes;
    double migrations; /* NaN if a rank's kernel does not tell */
    double start_up;   /* the longest that was left out, in seconds */
    bool is_batch_job;
    /* These have no message if that was had. */
    struct error no_core_counters, no_socket_counters, no_top_down, no_profile;

    /* The first host stands for all. */
    int32_t host;
    int host_ranks;
    double host_threads;
    struct keyset given_cpus, given_cores, busy_cpus;
    size_t machine_cores;
};

/* `threads` is how many of the rank's were at work. */
int usage_add_rank(struct usage *usage, const struct result *result, const struct result_rank *rank,
                   double threads, struct error *err);

void usage_clear(struct usage *usage);

#endif
