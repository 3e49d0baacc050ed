/*
 * What srun takes over from its allocation. A count of CPUs for each task makes it ignore --whole
 * from Slurm 23.11 on, and a count of tasks for each GPU excludes --ntasks-per-node. The map has
 * settled both, so srun is not to see them.
 */
#ifndef MPIRUN_LAUNCHER_ALLOCATION_H
#define MPIRUN_LAUNCHER_ALLOCATION_H

#include "base/strlist.h"
#include "mpirun/map/hosts.h"

/* These add the changes for srun's environment: NAME=VALUE, or NAME to remove a variable. */
void allocation_hide_cpus(struct strlist *settings);
/* The step keeps the GPUs of the hosts that have ranks, and the binding to them. */
void allocation_hide_tasks_per_gpu(struct strlist *settings, const struct hosts *hosts);

/* Adds NAME=VALUE for those of them that programs read, unless `variables` has that name. */
void allocation_pass_on(struct strlist *variables);

/* Takes such counts of CPUs out of the user's options for srun, with a note. */
void allocation_drop_options(struct strlist *options, struct strlist *notes);

#endif
