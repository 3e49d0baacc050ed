/* How the processes of a run have ended, as records and TAU's files tell it. */
#ifndef RESULT_OUTCOME_H
#define RESULT_OUTCOME_H

#include "result/live/format.h"
#include "result/tau/file.h"

/* The ranks that the process's run should have. */
static inline int32_t outcome_job_size(const struct live_process *process)
{
    return process->job_size > process->run.size ? process->job_size : process->run.size;
}

/* Whether its end counts for the run. A descendant's is for its parent to judge, unless it is a
 * rank. */
static inline bool outcome_counts(const struct live_process *process)
{
    return !process->is_descendant || process->job_size > 0;
}

/* Whether more was to come of the run. */
static inline bool outcome_is_unfinished(const struct live_process *process)
{
    return outcome_counts(process) &&
           (process->ending == LIVE_UNENDED || process->ending == LIVE_SIGNALLED);
}

/* Takes in what the next program of the process says. One that was an MPI rank stays one. */
static inline void outcome_go_on(struct live_process *process, const struct live_process *next)
{
    int32_t job_size = next->job_size ? next->job_size : process->job_size;
    *process = *next;
    process->job_size = job_size;
}

/* Counts a process, once, into its rank's exit status and into the result's run. */
void outcome_add(struct result *result, struct result_rank *rank,
                 const struct live_process *process);

/* Adds the keys and values in which a profile file keeps it. */
void outcome_to_metadata(const struct live_process *process, struct strlist *metadata);

/* False, and all zero, for a file that does not have them. */
bool outcome_from_file(const struct tau_file *file, struct live_process *process);

#endif
