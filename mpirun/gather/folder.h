/*
 * The job's folder, which holds all that has been counted until the report is written:
 *
 *     README                     says how to read it; a rank that sees it shares the folder
 *     host-FIRST.NAME/           a host, and the first of its ranks
 *         rank-N/                the rank's records, while it runs
 *         rank-N.run             its raw file, once it has ended
 *     likwid-mpirun-XXXXXXXX.2/  a folder like this one, for the second repeat, and so on
 *     merged/                    see tree.h
 *
 * What does not fit, or cannot reach it, goes to a spare: a folder of the same name in the host's
 * memory or temporary folder. Functions that take `stores` use the folder and its spares as one.
 */
#ifndef MPIRUN_GATHER_FOLDER_H
#define MPIRUN_GATHER_FOLDER_H

#include "base/strlist.h"

#include <limits.h>
#include <stdint.h>

#define FOLDER_PREFIX "likwid-mpirun-"
#define FOLDER_HOST_PREFIX "host-"
#define FOLDER_RANK_PREFIX "rank-"

#define FOLDER_TIMELINE "timeline.run" /* among a rank's records: it grows as the rank runs */

/* In a larger job, ranks that see the folder store their raw files themselves. */
enum { FOLDER_MANY_RANKS = 1024 };

/* Whose records or raw file it is. */
struct folder_slot {
    uint32_t rank, first_rank;
    char host[HOST_NAME_MAX + 1];
};

/*
 * Makes a folder that no other job has, and gives its absolute path. It is in `parent`. If that is
 * NULL it is in the working directory, or with a note where there is room. `temporary` is TMPDIR.
 */
int folder_make(char folder[static PATH_MAX], const char *parent, const char *temporary,
                struct strlist *notes, struct error *err);

/* Fills in and returns the folder of a repeat. That of the first, repeat 0, is the job's own. */
char *folder_of_repeat(char path[static PATH_MAX], const char *folder, int repeat);
int folder_make_for_repeat(const char *folder, int repeat, struct error *err);

/* Those that have begun. */
int folder_count_repeats(const char *folder);

/* Whether this host sees the folder that folder_make() has made. */
bool folder_is_shared(const char *folder);

/* `given` if that is a job's folder, and else the latest in it. Notes name the others. */
void folder_find(char folder[static PATH_MAX], const char *given, struct strlist *notes);

/* Adds the folder, and then its spares on this host. */
void folder_list_stores(struct strlist *stores, const char *folder, const char *temporary);

/* False for a missing one, and for one that another user may have planted. */
bool folder_is_trusted(const char *store);

/* Makes the folder for a rank's records, in the first store from `first` on that has room. */
int folder_make_for_records(char path[static PATH_MAX], const struct strlist *stores, size_t first,
                            const struct folder_slot *slot, struct error *err);

/* Removes that folder if it is empty, and likewise those above it if they are this host's own. */
void folder_remove_for_records(const char *path);

/* Writes a raw file, whole or not at all, to one store. */
int folder_store(const char *store, const struct folder_slot *slot, const char *data, size_t size,
                 struct error *err);

/* The same to the first store from `first` on that takes it. Returns its position, or -1. */
long folder_store_anywhere(const struct strlist *stores, size_t first,
                           const struct folder_slot *slot, const char *data, size_t size,
                           struct error *err);

/*
 * Removes the README, the raw files if they are `spent`, and the folders that are then empty. It
 * does so for each repeat, and in the spares too.
 */
void folder_remove(const char *folder, const char *temporary, bool spent);

#endif
