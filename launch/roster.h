/*
 * Decides which run a process belongs to, where processes write their results into one folder
 * without talking to one another. A process belongs to:
 *
 *   - the run that it had before exec(), or that an ancestor has; or else
 *   - the folder's latest run, if that is still going or has overlapped with it; or else
 *   - the latest run, if its own job is part of that and still lacks its rank; or else
 *   - a new run.
 *
 * The roster is a hidden folder beside the results (launch/roster_files.h). What a process does in
 * it does not grow with the number of ranks, and it keeps no descriptor. Only joining and
 * roster_list() use malloc(). All may change errno.
 */
#ifndef LAUNCH_ROSTER_H
#define LAUNCH_ROSTER_H

#include "base/strlist.h"
#include "launch/rank.h"
#include "launch/run_id.h"

/* A launcher may set it to a number of its own, so that orphans still find their run. */
#define ROSTER_FAMILY_VARIABLE "CORESCOPE_FAMILY"

/* One process's entry. */
struct roster {
    char folder[PATH_MAX]; /* "" if there can be no roster: then every call does nothing */
    struct run_id run;
    int rank;
    int context;        /* tells it from the rank's other processes: 0 for the first */
    int image;          /* how many programs it has been before exec() */
    bool is_descendant; /* of another process of the run */
    uint64_t identity;  /* see launch/lineage.h */
};

/*
 * `results` is an absolute path. Each `kind` of result has runs of its own.
 * `family` is the value of ROSTER_FAMILY_VARIABLE, or NULL. The context is only a wish until
 * roster_sign(). After a failure the entry is of a run of its own, and has no folder.
 */
int roster_join(struct roster *roster, const char *results, const char *kind, struct rank rank,
                const char *family, struct error *err);

/*
 * For a program that joins some time after it was `loaded`, in nanoseconds since 1970. A run that
 * its rank has joined since then, as by a child, counts as still going.
 */
int roster_join_late(struct roster *roster, const char *results, const char *kind, struct rank rank,
                     uint64_t loaded, struct error *err);

/* In a forked child: the entry becomes its own, and wishes for this context. */
void roster_inherit(struct roster *roster, int context);

/*
 * Settles the context: the one wished for, or else the next that is free. While the file `record`
 * exists, the process counts as not concluded, and its run is not removed.
 */
void roster_sign(struct roster *roster, const char *record);

/* For a program that tells its rank itself: it takes that rank's context 0 if it can. */
void roster_move(struct roster *roster, int rank, const char *record);

/* All ranks have started, so one that starts later is of another job. */
void roster_seal(const struct roster *roster);

/* The process is ending, and no other must be taken for it. */
void roster_leave(const struct roster *roster);

/* Adds the paths of the records that the rank's processes have signed with, and that exist. */
int roster_list(const struct roster *roster, struct strlist *records);

#endif
