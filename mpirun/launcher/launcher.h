/* Finds the program that starts the ranks, and its adapter. */
#ifndef MPIRUN_LAUNCHER_LAUNCHER_H
#define MPIRUN_LAUNCHER_LAUNCHER_H

#include "mpirun/launcher/adapter.h"
#include "mpirun/launcher/pmi.h"

struct launcher {
    const struct adapter *adapter;
    char path[PATH_MAX];
    struct pmi pmi;           /* for srun */
    enum mpi_flavour flavour; /* the program's */
};

/* The adapter for a value of -mpi. */
const struct adapter *launcher_adapter(const char *name, struct error *err);

/*
 * What -mpi and --launcher leave open is detected: srun in a Slurm job, otherwise the first
 * launcher in PATH that suits the program's MPI. With `on_paper` none need be installed.
 */
int launcher_find(struct launcher *launcher, const struct mpirun_request *request, bool on_paper,
                  struct strlist *notes, struct error *err);

/*
 * Call it once the hosts have their ranks. If srun could hang on those counts, the MPI's own
 * launcher takes its place. Fails if there is none, or if the user has asked for srun.
 */
int launcher_reconsider(struct launcher *launcher, const struct mpirun_request *request,
                        const struct hosts *hosts, struct strlist *notes, struct error *err);

/* Whether the ranks should form one MPI world, and it is not certain that they will. */
bool launcher_needs_world_check(const struct launcher *launcher);

/* Fills the zeroed call. */
void launcher_compose(const struct launcher *launcher, const struct job_step *step,
                      struct launcher_call *call);

#endif
