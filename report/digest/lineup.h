/* Who took part in the runs of a digest, and how they ended. */
#ifndef REPORT_DIGEST_LINEUP_H
#define REPORT_DIGEST_LINEUP_H

#include "result/rank_set.h"
#include "result/result.h"

struct lineup_rank {
    int rank, repeat;
    int32_t host, machine;
    int exit_status;
};

struct lineup_place {
    uint32_t rank; /* a position in `ranks` */
    enum place_kind kind;
    int cpu;
    int thread; /* its number, or for a CPU its position in the rank */
};

/* Starts zeroed. Only its two lists grow with the ranks. */
struct lineup {
    size_t rank_count, place_count; /* of all repeats */
    struct lineup_rank *ranks;      /* these two are NULL unless they are listed */
    struct lineup_place *places;
    struct keyset repeats, hosts;
    struct rank_set numbers; /* that any repeat has */
    int first_status;        /* of the first rank */

    /* Of the first rank that did not end well; all zero without one. */
    int bad_status;
    bool bad_is_unfinished, has_bad_rank;
    /* Of those with an exit status above 0. */
    size_t failed_count;
    struct lineup_rank first_failed;

    double mpi_jobs;        /* the sum, and */
    int most_mpi_processes; /* the greatest: see struct result_rank */
};

/* Either all ranks are listed, or none. Returns -1 if memory is short. */
int lineup_add(struct lineup *lineup, const struct result_rank *rank, bool is_listed);

static inline const struct lineup_rank *lineup_rank_of(const struct lineup *lineup, size_t place)
{
    return &lineup->ranks[lineup->places[place].rank];
}

/* How the listed places of all repeats use the CPUs. */
struct tenancy {
    size_t used_cpus, shared_cpus;
    size_t example[2];    /* the first two places that shared one */
    size_t example_count; /* how many shared that one */
};

/* Returns -1 if memory is short. */
int lineup_tenancy(const struct lineup *lineup, struct tenancy *tenancy);

void lineup_clear(struct lineup *lineup);

#endif
