/* Reads live records (result/live/format.h), whether their processes are running or dead. */
#ifndef RESULT_LIVE_RECORD_H
#define RESULT_LIVE_RECORD_H

#include "result/live/format.h"
#include "result/result.h"

/* Whose record it is. */
struct live_owner {
    int rank;
    long pid;
    uint64_t started;            /* nanoseconds since 1970 */
    struct live_process process; /* all zero in formats 1 and 2 */
};

/* Reads only the header. */
int live_peek(const char *path, struct live_owner *owner, struct error *err);

/* Whether a process still has the record mapped, or the file system cannot tell. */
bool live_is_in_use(const char *path);

/* Adds the paths of the records in a folder, oldest process first. */
int live_list(struct strlist *paths, const char *folder, struct error *err);

/* Removes a record with its samples; -1, with errno set, if the record stays. Safe in a handler. */
int live_remove(const char *record);

/*
 * Adds a record's threads to the result, as further places of the rank that has the record's rank
 * number and host; that rank is inserted in order if it is new. Functions get their names,
 * and samples (result/live/sample_format.h) their rows. After exec(), the main thread goes on in
 * the place that it had.
 *
 * A marker's unfinished pass is left out. A function's counts up to the thread's last reading.
 * Both are flagged ROW_OPEN, unless the process declared its functions finished.
 *
 * Shared counts are added up (result/units.h), unless the result expects the ranks of a job.
 *
 * It fails on a damaged record, and on one that ran out of disk space. What could be read is then
 * in the result all the same.
 */
int live_read(struct result *result, const char *path, struct error *err);

/* The same for each of the paths. It reads on after a failure, and reports the first. */
int live_read_all(struct result *result, const struct strlist *paths, struct error *err);

/* The same, while `program` opens the file that a process was started from: see symbols/resolver.h.
 */
int live_read_running(struct result *result, const struct strlist *paths, const char *program,
                      struct error *err);

#endif
