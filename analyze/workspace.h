/*
 * The hidden folder in which a job's ranks leave their results, until the verdict is delivered. It
 * has a folder for each rank, with that rank's records and then its run file. What a rank does
 * there does not grow with the job.
 */
#ifndef ANALYZE_WORKSPACE_H
#define ANALYZE_WORKSPACE_H

#include "base/strlist.h"
#include "launch/rank.h"

#define WORKSPACE_RANK_FILE "result.run"

struct workspace {
    char path[PATH_MAX];
    char own[PATH_MAX]; /* this rank's folder; "" in a process that is no rank */
    int presence;       /* a descriptor, whose lock shows that the rank is alive */
};

/* `parent` is NULL for the current folder, or else for the temporary one. */
int workspace_create(struct workspace *workspace, const char *parent, struct error *err);

/* Becomes a rank of the workspace at `path`. */
int workspace_enter(struct workspace *workspace, int rank, struct error *err);

/* Both, for ranks that nobody has told a path: they find the same one by their job. */
int workspace_join(struct workspace *workspace, const char *parent, struct rank rank,
                   struct error *err);

/* The rank's run file is whole. Returns how many ranks have got so far. */
long workspace_leave(struct workspace *workspace);

/* Adds the ranks' folders, in order. */
int workspace_list_ranks(const char *path, struct strlist *folders, struct error *err);

/* Whether all ranks that have come have ended or died, within that time. */
bool workspace_await(const char *path, double seconds);

/* Waits for any other that has the claim. Returns a descriptor that holds it, or -1 if it is done.
 */
int workspace_claim(const char *path);

/* Keeps all others from claiming it. */
void workspace_mark_done(const char *path);

/* Finds the latest in `parent` that has no living rank. */
int workspace_find_abandoned(struct workspace *workspace, const char *parent, struct error *err);

void workspace_remove(const char *path);

#endif
