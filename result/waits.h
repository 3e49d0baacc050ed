/*
 * Who waited for whom in an MPI job, where, for how long, and what the late rank was doing. It is
 * put together from the ranks' metadata, one rank at a time. What each has told is put aside in a
 * spool, so memory holds little more than the causes. docs/waits.md has the method.
 */
#ifndef RESULT_WAITS_H
#define RESULT_WAITS_H

#include "result/rank_set.h"
#include "result/result.h"
#include "result/waits/format.h"

enum wait_basis {
    WAIT_MEASURED,
    WAIT_ESTIMATED,
    WAIT_PARTIAL, /* estimated among the measured members: another may have come later still */
};

/* Times are in seconds. The basis is the weakest of all that went into it. */
struct wait_amount {
    double calls; /* in which it was waited; NaN if that is not known */
    double seconds;
    double error; /* either way; 0 if it is measured */
    enum wait_basis basis;
};

/* A place where the program calls MPI, with its totals over all ranks. */
struct wait_site {
    const char *call;    /* "MPI_Recv" */
    const char *routine; /* that calls it */
    const char *file;    /* "" if unknown */
    int line;
    double calls, seconds;     /* of the calls that depended on another rank; may be 0 */
    double untold_seconds;     /* of those: waiting or transfer, but nothing tells which */
    struct wait_amount waited; /* its seconds are NaN if all are untold */
};

struct wait_activity {
    const char *timer; /* the innermost that had most of the time, or "" */
    int32_t site;      /* of the MPI call before it, or RESULT_NONE */
    bool is_in_call;   /* the rank was in that very call */
};

/* Sites and activities are positions in `struct waits`. What could not be told is RESULT_NONE. */
struct wait_reason {
    enum wait_kind kind;
    int32_t site; /* where it was waited */
    int late_rank;
    int32_t late_site, activity;
};

/* What all ranks have waited for one reason. */
struct wait_cause {
    struct wait_reason reason;
    struct wait_amount amount;
    struct rank_set ranks;
};

/* Starts zeroed. The causes and the sites' `waited` are there after waits_finish(). */
struct waits {
    struct wait_site *sites;
    struct wait_activity *activities;
    struct wait_cause *causes; /* the longest first */
    size_t site_count, activity_count, cause_count;
    size_t rank_count;    /* that told of their waits, in all jobs */
    size_t damaged_count; /* further ranks, whose metadata could not be read */
    struct waits_index *index;
};

/*
 * Takes what a rank's metadata has, if anything. Of a run that was repeated, only the first repeat
 * to come counts. Damaged metadata is no failure.
 */
int waits_add_rank(struct waits *waits, const struct result_rank *rank, struct error *err);
int waits_finish(struct waits *waits, struct error *err);

void waits_clear(struct waits *waits);

#endif
