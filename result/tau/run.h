/*
 * What a profiled run left in its folder: profile files, and live records where it was killed. Of
 * several runs only the latest counts. The folder to which a run's files were moved gives that run.
 */
#ifndef RESULT_TAU_RUN_H
#define RESULT_TAU_RUN_H

#include "result/live/record.h"
#include "result/tau/archive/archive.h"

/* The kind of roster that profiles have; see launch/roster.h. */
#define TAU_ROSTER "tau"

struct tau_run {
    const char *prefix;
    bool shows_run; /* the prefix is that of a run's final files, not of dumps */
    struct tau_folders folders;
    struct tau_archive *archive; /* if it has what the folders list */
    struct strlist records;      /* by rank, then by context, and then the oldest first */
    struct live_owner *owners;   /* of the records */
    struct keyset recorded;      /* the ranks and contexts that have records */
    struct strlist notes;        /* what is left out or missing; reading files may add some */
    char path[PATH_MAX];         /* of the file last read */
};

int tau_run_open(struct tau_run *run, const char *directory, const char *prefix, struct error *err);

/* It gets the run with the profile files of `directory`, and may put an archive in their place. */
typedef int tau_archive_finder(struct tau_run *run, const char *directory, struct error *err);

int tau_run_open_with(struct tau_run *run, const char *directory, const char *prefix,
                      tau_archive_finder *find_archive, struct error *err);

/* Forgets the profile files or the archive. */
void tau_run_drop_files(struct tau_run *run);

/* For a run that was given an archive, and has no folder to look at. */
void tau_run_note_missing_ranks(struct tau_run *run);

/*
 * Ask this after reading some of a run's records. If so, a process has ended meanwhile and has left
 * files: forget what was read, and open the run again.
 */
bool tau_any_record_is_gone(const struct strlist *records);

/* A run that has no files, but these records, whichever runs they are of. */
int tau_run_of_records(struct tau_run *run, const struct strlist *records, struct error *err);

/* Also true for hosts that had folders of their own: each began a run for the same job. */
bool tau_may_be_one_run(struct run_id a, struct run_id b);

/* Whether the folder has profile files of another run than this. */
bool tau_has_other_files(const char *directory, struct run_id id);

/* How many records, from this one on, are of one process. */
size_t tau_run_process_length(const struct tau_run *run, size_t first);

/* Whether a record outdates this file. */
bool tau_run_has_record(const struct tau_run *run, struct tau_id id);

/*
 * Reads one file. Returns 1, or 0 and an empty file if a record outdates it: its process wrote it
 * before it died, or it is from an earlier run. An archive's thread may also lack the metric.
 */
int tau_run_read(struct tau_run *run, size_t folder, struct tau_id id, struct tau_file *file,
                 struct error *err);

void tau_run_close(struct tau_run *run);

#endif
