#include "base/job.h"

#include <stdlib.h>

const char *job_variable(enum job_fact fact, const char *otherwise)
{
    /* An MPI launcher's rank comes first: inside an allocation, ranks also inherit Slurm's. */
    static const char *const names[][6] = {
        [JOB_RANK] = {"PMI_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"},
        [JOB_SIZE] = {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"},
        [JOB_BATCH_ID] = {"PBS_JOBID", "SLURM_JOB_ID", "SLURM_JOBID", "LOADL_STEP_ID", "LSB_JOBID"},
        [JOB_LAUNCH_ID] = {"OMPI_MCA_orte_precondition_transports", "PMIX_NAMESPACE",
                           "SLURM_STEP_ID"},
    };
    /* What Hydra's ranks inherit of those differs from host to host. */
    static const char *const hydras[] = {"I_MPI_HYDRA_UUID", NULL};
    const char *value = NULL, *const *name = names[fact];
    if (fact == JOB_LAUNCH_ID && getenv("MPI_LOCALRANKID"))
        name = hydras;
    for (; *name && !value; name++)
        value = getenv(*name);
    return value ? value : otherwise;
}
