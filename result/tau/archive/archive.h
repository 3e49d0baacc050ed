/*
 * An archive has all of a run's threads in one file: TAU's XML, or ParaProf's .ppk. They come in
 * any order, and gzip cannot seek. So a format's reader passes over the file once and stores them
 * here, and they are then given out as profile files. Memory holds the names, an index and one
 * thread.
 */
#ifndef RESULT_TAU_ARCHIVE_ARCHIVE_H
#define RESULT_TAU_ARCHIVE_ARCHIVE_H

#include "result/tau/folder.h"

enum { TAU_ARCHIVE_MOST_METRICS = 1024, TAU_ARCHIVE_MOST_THREADS = 1 << 24 };

struct tau_archive;

/* `title` names it to the user. NULL if memory is short. */
struct tau_archive *tau_archive_new(const char *title);
void tau_archive_free(struct tau_archive *archive);

/* ---- Storing ---- */

/* A copy of a name or group, which lives as long as the archive. Rows need such texts. */
const char *tau_archive_text(struct tau_archive *archive, const char *text, struct error *err);

/* The number of the metric with this name, or -1. */
long tau_archive_metric(struct tau_archive *archive, const char *name, struct error *err);

/*
 * Adds keys and values to a thread's metadata, or without `id` to that of all threads. Their
 * secrets are taken out. A thread's own value stands before a shared one, and a later one before
 * an earlier one. Metadata between two profiles of a thread replaces all that came before.
 */
int tau_archive_add_metadata(struct tau_archive *archive, const struct tau_id *id,
                             struct strlist *pairs, struct error *err);

/* Says that the threads have left out the metadata which equals that of thread 0.0.0. */
void tau_archive_share_first_metadata(struct tau_archive *archive);

/*
 * These make up one profile. A metric must be begun before it gets timers. A timer without a
 * finite value was not measured in that metric.
 */
int tau_archive_begin_metric(struct tau_archive *archive, long metric, struct error *err);
int tau_archive_add_timer(struct tau_archive *archive, long metric, struct tau_timer timer,
                          struct error *err);
int tau_archive_add_event(struct tau_archive *archive, struct tau_event event, struct error *err);

/* Gives the profile to a thread, in place of any earlier one. */
int tau_archive_end_profile(struct tau_archive *archive, struct tau_id id, struct error *err);

/* Ends the storing. `folders` then has a stand-in for each metric's folder, with all threads. */
int tau_archive_finish(struct tau_archive *archive, struct tau_folders *folders,
                       struct strlist *notes, struct error *err);

/* ---- Reading ---- */

const char *tau_archive_title(const struct tau_archive *archive);

/*
 * Returns 1, or 0 if the thread lacks the folder's metric; `file` then has only the metadata. Its
 * texts live as long as the archive.
 */
int tau_archive_read(const struct tau_archive *archive, const struct tau_folder *folder,
                     struct tau_id id, struct tau_file *file, struct error *err);

#endif
