/* What the ranks have told, until waits_finish(). Private to this folder. */
#ifndef RESULT_WAITS_INDEX_H
#define RESULT_WAITS_INDEX_H

#include "result/waits.h"

/* One rank of one job. The lists lead from its own numbers to positions in `struct waits`. */
struct rank_numbers {
    int32_t job, board;
    int32_t *sites, *activities;
    size_t site_count, activity_count;
};

/* RESULT_NONE for a number that the rank has not told of. */
static inline int32_t number_at(const int32_t *positions, size_t count, int32_t number)
{
    return number >= 0 && (size_t)number < count ? positions[number] : RESULT_NONE;
}

static inline void add_amount(struct wait_amount *sum, const struct wait_amount *amount)
{
    sum->calls += amount->calls;
    sum->seconds += amount->seconds;
    sum->error += amount->error;
    sum->basis = amount->basis > sum->basis ? amount->basis : sum->basis;
}

/* A rank's calls at one site, of which it has kept specimens. */
struct sampled_site {
    int rank;
    int32_t process, job, site;
    double calls, seconds; /* of the collectives that SPECIMEN_MET stands for */
    struct told_specimen {
        uint64_t name;
        enum specimen_role role;
        int32_t activity;
        int party;
        uint32_t group;
        double seconds;
    } * specimens;
    size_t specimen_count;
};

struct waits_index {
    int repeat;
    struct keyset texts, sites, activities, sampled_keys;
    struct keyset names;     /* of jobs and boards */
    struct keyset members;   /* a job or board, and a rank */
    struct keyset ambiguous; /* the jobs and boards that have a rank twice, and so are several */
    int32_t *processes;      /* in the order of `members` */
    struct rank_numbers *numbers; /* by process */
    struct sampled_site *sampled; /* by process and site */
    size_t process_count, number_count, sampled_count;
};

static inline bool is_ambiguous(const struct waits_index *index, int32_t name)
{
    return keyset_find(&index->ambiguous, &name, sizeof name) >= 0;
}

/*
 * Adds the waits at collectives across hosts, to their sites too, and tells the estimated waits
 * what the late rank was doing. -1 if memory is short.
 */
int waits_match_specimens(struct waits *waits);

#endif
