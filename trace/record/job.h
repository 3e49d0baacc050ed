/* The raw trace's folder, which the processes of a job share without talking to one another. */
#ifndef TRACE_RECORD_JOB_H
#define TRACE_RECORD_JOB_H

/* How the files of a process begin: from its rank, host and number. */
#define JOB_FILE_START "%d-%s+%d"

/* Removes what earlier runs have left for this rank. Rank 0 also does so for those beyond the job.
 */
void job_join(const char *directory, int rank);

enum job_state {
    JOB_RUNNING,    /* another process will conclude it, or has done so */
    JOB_INCOMPLETE, /* none is running here, but some ranks have no files here */
    JOB_WHOLE,      /* the folder has been renamed, and the caller is to convert it */
};

/* For a process whose own files are done. */
enum job_state job_leave(const char *directory);

#endif
