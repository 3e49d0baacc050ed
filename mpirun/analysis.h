/* --analyze: each rank runs its program under likwid-analyze, which gives the job's one verdict. */
#ifndef MPIRUN_ANALYSIS_H
#define MPIRUN_ANALYSIS_H

#include "mpirun/request.h"
#include "report/destination.h"

/* Starts zeroed. It holds the commands that the request then points to. */
struct analysis {
    struct strlist *commands;
    size_t count;
};

/* For a request that is complete. The destination's files pass to likwid-analyze. */
int analysis_apply(struct analysis *analysis, struct mpirun_request *request,
                   struct destination *destination, struct error *err);

void analysis_clear(struct analysis *analysis);

#endif
