/* A short launch before or after the job, of processes that are no MPI program. */
#ifndef MPIRUN_RANK_ERRAND_H
#define MPIRUN_RANK_ERRAND_H

#include "launch/capture.h"
#include "mpirun/launcher/launcher.h"
#include "mpirun/rank/role.h"

/* Plays the role as many times on each host as that has ranks. The rest is as in capture_output().
 */
FILE *errand_run(const struct launcher *launcher, const struct mpirun_request *request,
                 const struct role *role, const struct hosts *hosts, long seconds,
                 struct child *child, struct error *err);

#endif
