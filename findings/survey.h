/* A profiled run as the rules see it. Its size depends on the program, and not on the ranks. */
#ifndef FINDINGS_SURVEY_H
#define FINDINGS_SURVEY_H

#include "findings/spots.h"

enum time_use {
    USE_COMPUTE,
    USE_MPI,
    USE_OPENMP_WAIT,
    USE_IO,
    USE_KERNEL,
    USE_CPU_WAIT,
    USE_ASLEEP,
    USE_COUNT
};

/* The calls of one timer that is no work, over all threads and ranks. */
struct surveyed_calls {
    const char *name; /* the timer's, without its place */
    struct spot spot;
    bool has_spot; /* else that is the timer itself, and not who calls it */
    enum activity activity;
    double calls, seconds;
    double held_up; /* the seconds, times the threads of the team that the caller leads */
};

/* Starts zeroed. Unless it says otherwise, a time is in seconds, summed over the working threads.
 */
struct survey {
    int repeat; /* only that of the first rank counts */
    int ranks, mpi_ranks;
    double threads;
    double elapsed, setup; /* the longest of any rank, without MPI's start and end; and those */
    double uses[USE_COUNT];
    bool is_measured[USE_COUNT];
    bool has_unseen_openmp;
    double team_size; /* the largest */

    /* The most that any of a rank's threads has worked: its sum over the ranks, and the greatest.
     */
    double busy, busiest;
    int busiest_rank;
    double held_up_in_kernel; /* as `held_up` */
    double serial;            /* that teams idled while the thread that leads them worked */
    double parallel;          /* the work inside parallel regions */
    double mpi_in_regions;    /* that teams may have waited in barriers for an MPI call */
    double uneven_work;       /* that threads worked less than the busiest of their team */
    double bytes_moved, transfers, bytes_sent, messages;

    struct spots spots;
    struct keyset call_keys;
    struct surveyed_calls *calls;
    size_t call_count;
};

/* A rank of another repeat, or without a profile, is passed over. */
int survey_add_rank(struct survey *survey, const struct result *result,
                    const struct result_rank *rank, struct error *err);

/* The time of all working threads. */
double survey_total(const struct survey *survey);

void survey_clear(struct survey *survey);

#endif
