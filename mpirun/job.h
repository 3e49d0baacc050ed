/* A job from its map to its report. Like `main`, these print, and return an exit status. */
#ifndef MPIRUN_JOB_H
#define MPIRUN_JOB_H

#include "mpirun/request.h"
#include "report/destination.h"

int job_run(struct mpirun_request *request, const struct destination *destination);

/* Reports what a job has left in that folder, or the latest job in it. The folder stays. */
int job_recover(const char *given, const struct destination *destination);

/* Starts nothing, and shows the placement as if every host were like this one. */
int job_dry_run(struct mpirun_request *request, bool csv);

#endif
