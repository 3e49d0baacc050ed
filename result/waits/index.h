/* What the ranks have told, until waits_finish(). Private to this folder. */
#ifndef RESULT_WAITS_INDEX_H
#define RESULT_WAITS_INDEX_H

#include "result/waits.h"

/* From a rank's own numbers to positions in `struct waits`. */
struct rank_numbers {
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
    int32_t site;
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
    struct keyset texts, sites, activities, ranks, sampled_keys;
    struct rank_numbers *numbers; /* in the order of `ranks` */
    struct sampled_site *sampled; /* by rank and site */
    size_t number_count, sampled_count;
};

/*
 * Adds the waits at collectives across hosts, to their sites too, and tells the estimated waits
 * what the late rank was doing. -1 if memory is short.
 */
int waits_match_specimens(struct waits *waits);

#endif
