/*
 * A roster on disk, for launch/ alone. It is RESULTS/.corescope/KIND, and holds:
 *
 *     1, 2, 3...       a link to each run's folder. Making the link founds the run
 *     shown            a link to the run whose results are in RESULTS
 *     previous         a link to the run that was shown before
 *     lock             see below
 *     RUN/             named by its identity; its results, once another run is shown
 *     RUN/sealed       see roster_seal()
 *     RUN/keep         no later run was meant to replace its results
 *     RUN/jJOB/RANK    a rank of a further job that has joined the run
 *     RUN/RANK/        making it takes the rank
 *     RUN/RANK/rC.I    a link to the record of context C and image I
 *     RUN/RANK/pHEX    for a process's identity or a family: its context, image and descent
 *     RUN/RANK/tHEX    for a host: when by its clock roster_join_late() last joined
 *
 * Making a link is the one step that is atomic and carries a text, on network file systems too.
 */
#ifndef LAUNCH_ROSTER_FILES_H
#define LAUNCH_ROSTER_FILES_H

#include "base/strlist.h"
#include "launch/run_id.h"

#include <sys/types.h>

#define ROSTER_FOLDER ".corescope"

/* From a rank's folder to RESULTS. */
#define ROSTER_UP_FROM_RANK "../../../../"

/* Bytes of the lock file. A run that is going holds a shared lock at the byte `started`. */
enum { ROSTER_SWEEPING, ROSTER_WRITING };

int roster_open_lock(const char *folder);

/* Does not wait. Returns 0, EAGAIN if another holds it, or another errno if there are no locks. */
int roster_lock(int fd, off_t byte, short type);

bool roster_is_going(int lock, struct run_id run);

/* False unless `name`, in the open folder, is a link to a run. */
bool roster_read_link(int folder, const char *name, struct run_id *run);

/* Calls `visit` with each run and its number, in any order. */
int roster_visit_runs(int folder, void (*visit)(long number, struct run_id run, void *context),
                      void *context);

/*
 * Adds the records that exist of those that were signed with in a rank's folder. A failure
 * also sets `failed` and errno.
 */
int roster_list_rank(const char *rank_folder, struct strlist *records);

#endif
