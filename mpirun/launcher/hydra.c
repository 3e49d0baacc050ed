/* Hydra, the launcher of MPICH and MVAPICH, and Intel MPI's variant of it. */
#include "mpirun/launcher/adapter.h"

static void add_blocks(struct launcher_call *call, const struct job_step *step)
{
    strlist_extend(&call->words, step->options);
    for (size_t i = 0; i < step->block_count; i++) {
        call_add(call, i ? ": -np" : "-np");
        strlist_addf(&call->words, "%zu", step->blocks[i].ranks);
        strlist_extend(&call->words, &step->blocks[i].words);
    }
}

/* MVAPICH's launcher calls itself just what MPICH's does, so this serves both. */
static void compose_mpich(struct launcher_call *call, const struct job_step *step)
{
    call_set(call, MVAPICH_UNBOUND);
    call_add(call, "-f");
    call_add_hostfile(call, step->hosts->items, step->hosts->count, LINE_WITH_COUNT);
    call_add(call, "-bind-to none");
    add_blocks(call, step);
}

static void compose_intel(struct launcher_call *call, const struct job_step *step)
{
    call_set(call, INTEL_MPI_UNBOUND " I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0");
    call_add(call, "-machinefile");
    call_add_hostfile(call, step->hosts->items, step->hosts->count, LINE_WITH_COUNT);
    add_blocks(call, step);
}

const struct adapter MPICH_ADAPTER = {
    .names = "mpich mvapich mvapich2",
    .programs = "mpiexec mpirun mpiexec.hydra mpirun.mpich",
    .signature = "HYDRA",
    .flavour = FLAVOUR_MPICH,
    .rank_variable = "PMI_RANK",
    .local_rank_variable = "MPI_LOCALRANKID",
    .has_blocks = true,
    .compose = compose_mpich,
};

const struct adapter INTEL_MPI_ADAPTER = {
    .names = "intelmpi",
    .programs = "mpiexec mpirun mpiexec.hydra",
    .signature = "Intel\\(R\\) MPI",
    .flavour = FLAVOUR_MPICH,
    .rank_variable = "PMI_RANK",
    .local_rank_variable = "MPI_LOCALRANKID",
    .has_blocks = true,
    .compose = compose_intel,
};
