/* What one profiled thread did with its time, and where. docs/analyze.md has the method. */
#ifndef FINDINGS_THREAD_TIME_H
#define FINDINGS_THREAD_TIME_H

#include "result/result.h"

/* What a thread's innermost timer stands for. */
enum activity {
    ACTIVITY_WORK,
    ACTIVITY_IO,
    ACTIVITY_MPI,
    ACTIVITY_SETUP, /* of MPI */
    ACTIVITY_FORK,
    ACTIVITY_BARRIER, /* or a wait for tasks */
    ACTIVITY_LOCK,
    ACTIVITY_IDLE,
    ACTIVITY_COUNT
};

/* Some of the time of ACTIVITY_WORK or ACTIVITY_IO. */
struct piece {
    int32_t region; /* the innermost frame in the user's own code, or else a timer */
    int32_t leaf;   /* the innermost frame of all */
    double seconds;
    bool is_own, is_io, is_in_kernel, is_parallel;
};

/* A timer of any other activity than work. */
struct timed_calls {
    int32_t region;
    enum activity activity;
    double calls, seconds;
};

/* All times are seconds, and but for `elapsed` they leave out the wait for a CPU. */
struct thread_time {
    double elapsed; /* NaN if the place is no profiled thread */
    double setup;   /* the part of that in MPI's start and end */
    double spent[ACTIVITY_COUNT];
    double cpu_wait;
    double kernel, asleep; /* parts of the work */
    double running;
    bool is_accounted; /* the samples were held against the scheduler's times */
    bool is_worker, starts_mpi;
    double team_size; /* of the parallel regions that it opened; 0 if none */
    double in_regions, workers_in_regions, mpi_in_regions; /* of those, with the wait for a CPU */
    double bytes_moved, transfers;                         /* by I/O */
    double bytes_sent, messages;
    struct piece *pieces;
    struct timed_calls *timers;
    size_t piece_count, timer_count;
};

/* Clear it after a failure too. */
int thread_time_read(struct thread_time *time, const struct result *result,
                     const struct result_place *place, struct error *err);

void thread_time_clear(struct thread_time *time);

#endif
