/*
 * One process's profile, from its live record. The record's metadata says how it is to be written,
 * so a process and whoever finds its record later produce the same files.
 */
#ifndef PROFILE_OUTPUT_PROFILE_H
#define PROFILE_OUTPUT_PROFILE_H

#include "profile/output/metrics.h"
#include "result/live/format.h"
#include "result/live/keys.h"

struct profile {
    struct result *result;
    struct result_rank *rank;
    struct metrics metrics;
    struct live_process process; /* all zero for a record of format 1 or 2 */
};

/*
 * `records` are those of one process, in the order of its programs. `program` is as for
 * live_read_running(). If a record is damaged or was cut short, what could be read counts as a
 * success, with a note in the result. Clear the profile after a failure too.
 */
int profile_load(struct profile *profile, const struct strlist *records, const char *program,
                 struct error *err);

/* The value of a key of the metadata as a number, or 0. */
long long profile_number(const struct profile *profile, const char *key);

/* 0 for no call paths. */
size_t profile_callpath_depth(const struct profile *profile);

/* NULL if the process had no such thread. */
struct result_place *profile_thread(const struct profile *profile, int thread);

/* Writes the files PREFIX.N.C.T. */
int profile_write(const struct profile *profile, const char *directory, const char *prefix,
                  struct error *err);

void profile_clear(struct profile *profile);

#endif
