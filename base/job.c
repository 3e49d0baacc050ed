#include "base/job.h"

#include <stdlib.h>

const char *job_variable(enum job_fact fact, const char *otherwise)
{
    /* An MPI launcher's rank comes first: inside an allocation, ranks also inherit Slurm's. */
    static const char *const names[][6] = {
        [JOB_RANK] = {"PMI_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"},
        [JOB_SIZE] = {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"},
        [JOB_BATCH_ID] = {"PBS_JOBID", "SLURM_JOB_ID", "SLURM_JOBID", "LOADL_STEP_ID", "LSB_JOBID"},
    };
    const char *value = NULL;
    for (const char *const *name = names[fact]; *name && !value; name++)
        value = getenv(*name);
    return value ? value : otherwise;
}
