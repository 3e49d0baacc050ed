/* Open MPI 4 and 5. */
#include "base/array.h"
#include "mpirun/launcher/adapter.h"

#include <string.h>
#include <unistd.h>

/* The other launchers pass the whole environment on; this one only what it is told to. */
static void export_variables(struct launcher_call *call)
{
    static const char *const prefixes[] = {
        "PATH=", "LD_LIBRARY_PATH=", "OMP_", "GOMP_", "KMP_", "TAU_", "LIKWID_", "PROFILEDIR="};
    for (char **variable = environ; *variable; variable++)
        for (size_t i = 0; i < ARRAY_LENGTH(prefixes); i++)
            if (strncmp(*variable, prefixes[i], strlen(prefixes[i])) == 0) {
                call_add(call, "-x");
                strlist_addf(&call->words, "%.*s", (int)strcspn(*variable, "="), *variable);
            }
}

/*
 * Only the sequential mapper obeys the host file: the others start at the local host, and go by
 * the batch system's slots. It carries on through several blocks only in the default host file.
 */
static void compose(struct launcher_call *call, const struct job_step *step)
{
    call_add(call, step->block_count > 1 ? "--default-hostfile" : "--hostfile");
    call_add_hostfile(call, step->hosts->items, step->hosts->count, LINE_FOR_EACH_RANK);
    call_add(call, "--map-by seq --bind-to none --oversubscribe");
    if (step->oversubscribed)
        call_set(call, "OMPI_MCA_mpi_yield_when_idle=1");
    strlist_extend(&call->words, step->options);
    for (size_t i = 0; i < step->block_count; i++) {
        call_add(call, i ? ": -np" : "-np");
        strlist_addf(&call->words, "%zu", step->blocks[i].ranks);
        export_variables(call);
        strlist_extend(&call->words, &step->blocks[i].words);
    }
}

const struct adapter OPEN_MPI_ADAPTER = {
    .names = "openmpi",
    .programs = "mpirun mpiexec mpirun.openmpi",
    .signature = "Open MPI|OpenRTE",
    .flavour = FLAVOUR_OPEN_MPI,
    .rank_variable = "OMPI_COMM_WORLD_RANK",
    .local_rank_variable = "OMPI_COMM_WORLD_LOCAL_RANK",
    .has_blocks = true,
    .needs_own_name = true,
    .compose = compose,
};
