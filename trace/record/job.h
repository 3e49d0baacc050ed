/*
 * This process's part in the run that is traced into a TRACEDIR (see trace/clerk.h). Nothing here
 * grows with the number of ranks, and only job_join() allocates. Call it all aside, one at a time.
 */
#ifndef TRACE_RECORD_JOB_H
#define TRACE_RECORD_JOB_H

#include "base/error.h"
#include "launch/rank.h"
#include "trace/format.h"

/* Has an earlier run's trace set aside. `directory` is absolute. */
int job_join(const char *directory, const struct trace_format *format, struct rank rank,
             const char *family, struct error *err);

/* In a forked child. */
void job_inherit(void);

/* All ranks have started. */
void job_seal(void);

/*
 * The folder for the process's files, which this makes if the program has removed it. It is another
 * one once a later run has taken over TRACEDIR. NULL, with errno set, if there can be none.
 */
const char *job_folder(void);

/* For a process whose files are done. The last one has the trace converted. */
void job_leave(bool has_joined_mpi);

#endif
